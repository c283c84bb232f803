"""Commits, each built once in a clean checkout in the cache."""

import hashlib
import os
import re
from pathlib import Path

from kuberepro.base.errors import BadInput, BuildFailed
from kuberepro.base.files import digest
from kuberepro.base.processes import Group, tail
from kuberepro.base.waiting import until
from kuberepro.base.watchdog import scratch
from kuberepro.downloads import git
from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.scenario.subject import GitRepository
from kuberepro.subjects.sources.source import Checkout, Executable, Source

_BUILD_SECONDS = 3600
# The variables by which the usual compilers make something else of the same commit.
_BUILD_VARIABLE = re.compile(
    r"\w*FLAGS|CGO_\w+|CARGO_(BUILD|PROFILE)_\w+|GO(ARCH|AMD64|EXPERIMENT|OS|TOOLCHAIN)|CC|CXX"
)


class GitSource(Source):
    def has(self, build: Build) -> bool:
        return bool(build.git_ref)

    @property
    def _settings(self) -> GitRepository:
        if not self.file.source:
            raise BadInput(f"commits need a 'source' in {self.subject.path}, which says how one is built")
        return self.file.source

    def repository(self, store: Store) -> git.Repository:
        return git.Repository(store, self._settings.git, self.subject.folder)

    def fetch(self, store: Store, build: Build) -> list[Executable]:
        """A branch is looked up once in a run, so that all the attempts test the same commit."""
        return store.once.get((GitSource, self.subject.path, build.value), lambda: self._fetch(store, build))

    def files(self, store: Store, build: Build) -> list[Path]:
        """Two commits are the same build if they have the same files, whatever their executables' checksums are."""
        return [self._entry(store, self.fetch(store, build)[0].origin["commit"]) / "tree"]

    def _fetch(self, store: Store, build: Build) -> list[Executable]:
        repository = self.repository(store)
        commit, top = repository.commit(build.value), repository.top()
        folder = self._entry(store, commit) / "checkout"
        checkout = Checkout(top, folder) if top else None
        return [
            Executable(path, NO_VERSION, digest(path), is_own=True, origin={"commit": commit}, checkout=checkout)
            for path in self.executables_at(folder / self._settings.executable)
        ]

    def _entry(self, store: Store, commit: str) -> Path:
        settings = self._settings
        named = set(re.findall(r"\$\{?(\w+)", str(settings.build)))
        variables = sorted(
            each for each in os.environ.items() if each[0] in named or _BUILD_VARIABLE.fullmatch(each[0])
        )
        recipe = hashlib.sha256(repr((settings.build, settings.executable, variables)).encode()).hexdigest()
        name = f"git-{self.subject.name}-{commit}-{recipe[:8]}"
        return store.once.get(name, lambda: store.make_in_place(name, lambda entry: self._build(store, commit, entry)))

    def _build(self, store: Store, commit: str, entry: Path) -> None:
        repository, folder, command = self.repository(store), entry / "checkout", self._settings.build
        what = f"{self.subject.name} at {commit[:12]}"
        store.progress(what, 0)
        try:
            repository.check_out(commit, folder)
            (entry / "tree").write_text(repository.tree(commit))
            if command:
                _run_build(what, ["sh", "-c", command] if isinstance(command, str) else command, folder)
        finally:
            store.progress(what, None)
        try:
            self.executables_at(folder / self._settings.executable)
        except BadInput as error:
            raise BuildFailed(f"after the build of {what}, {str(error).removeprefix(f'{folder}/')}") from error


def _run_build(what: str, argv: list[str], folder: Path) -> None:
    with scratch() as logs, Group(logs) as group:
        process = group.start("the build", argv, env=git.clean_environment(), cwd=folder)
        if not until(lambda: process.exit is not None, _BUILD_SECONDS, wake=group.wake, pause=0.2):
            raise BuildFailed(f"the build of {what} did not finish in {_BUILD_SECONDS} s:\n{tail(process.output())}")
        if process.exit:
            raise BuildFailed(f"the build of {what} failed with status {process.exit}:\n{tail(process.output())}")
