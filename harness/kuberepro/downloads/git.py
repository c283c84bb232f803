"""Reading commits from a repository, without ever writing to it."""

import hashlib
import os
import re
from pathlib import Path

from kuberepro.base import processes
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.base.files import locked
from kuberepro.base.watchdog import scratch
from kuberepro.downloads.store import Store

_FETCH_SECONDS = 1800
# A git hook sets these, and they would turn our commands on the user's own checkout.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


def clean_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    return kept | {"GIT_TERMINAL_PROMPT": "0"}


def _git(*arguments: str | Path, timeout: float = 120) -> str:
    with scratch() as folder, processes.Group(folder) as group:
        return group.run("git", ["git", *arguments], timeout, clean_environment()).strip()


class Repository:
    """`location` is a path from `base`, or a URL, of which the cache then keeps a mirror."""

    def __init__(self, store: Store, location: str, base: Path) -> None:
        self._name = re.sub(r"//[^/]*@", "//", location)  # without a password
        self.working_tree: Path | None = None
        if re.match(r"[\w+]+://|[\w.-]+@[\w.-]+:", location):
            self._folder = store.once.get((Repository, location), lambda: _mirror(store, location))
        else:
            self._folder = self.working_tree = (base / Path(location).expanduser()).resolve()

    def commit(self, reference: str) -> str:
        """The full ID of the commit."""
        why = f"the repository {self._name} has no commit '{reference}'"
        return self._ask(why, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}")

    def tree(self, commit: str) -> str:
        """The ID of the commit's files, which two commits with the same files share."""
        return _git("-C", self._folder, "rev-parse", f"{commit}^{{tree}}")

    def top(self) -> Path | None:
        """The root of the user's working tree, if it is one."""
        if not self.working_tree or _git("-C", self._folder, "rev-parse", "--is-inside-work-tree") != "true":
            return None
        return Path(_git("-C", self._folder, "rev-parse", "--show-toplevel")).resolve()

    def commits_between(self, first: str, last: str) -> list[str]:
        """From `first` to `last`, along first parents. So a merge stands for all that it brings."""
        oldest, newest = self.commit(first), self.commit(last)
        self._ask(f"'{first}' is not an ancestor of '{last}'", "merge-base", "--is-ancestor", oldest, newest)
        later = _git("-C", self._folder, "rev-list", "--first-parent", "--reverse", f"{oldest}..{newest}")
        return [oldest, *later.split()]

    def check_out(self, commit: str, target: Path) -> None:
        _git("clone", "--quiet", "--shared", "--no-checkout", "--", self.top() or self._folder, target)
        _git("-C", target, "checkout", "--quiet", "--detach", commit, timeout=_FETCH_SECONDS)
        if (target / ".gitmodules").exists():
            _git("-C", target, "submodule", "update", "--quiet", "--init", "--recursive", timeout=_FETCH_SECONDS)

    def _ask(self, why_not: str, *arguments: str) -> str:
        try:
            return _git("-C", self._folder, *arguments)
        except Cancelled:
            raise
        except Inconclusive as error:
            details = str(error).partition("\n")[2]
            raise BadInput(f"{why_not}\n{details}".strip()) from error


def _mirror(store: Store, url: str) -> Path:
    """Brings the mirror up to date. The URL may hold a password, so it is not stored."""
    name = f"git-mirror-{hashlib.sha256(url.encode()).hexdigest()[:8]}"
    folder = store.make(name, _init)
    if not store.offline:
        references = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", "+HEAD:refs/default")
        with locked(store.root / ".locks" / name):
            fetch = ("fetch", "--quiet", "--prune", "--no-write-fetch-head", "--", url, *references)
            _git("-C", folder, *fetch, timeout=_FETCH_SECONDS)
    return folder


def _init(folder: Path) -> None:
    _git("init", "--quiet", "--bare", folder)
    _git("-C", folder, "symbolic-ref", "HEAD", "refs/default")
