"""The folder and the cgroups of a cluster's nodes, and their removal, also after `kill -9`."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kuberepro.base import locations
from kuberepro.base.errors import CleanupFailed
from kuberepro.base.files import locked
from kuberepro.base.watchdog import Watchdog
from kuberepro.node.cgroups import Cgroups
from kuberepro.node.host import SYSTEM_PATH

# Killed processes need a moment to leave their cgroups, and frozen ones must be thawed first. Parts of the folder
# belong to the user's subordinate IDs, so they can only be removed in a user namespace.
_REMOVE = f"""
PATH={SYSTEM_PATH}
as_owner=$([ "$(id -u)" = 0 ] || echo unshare --map-root-user --map-auto)
for attempt in $(seq 300); do
  busy=
  while read -r group; do
    find "$group" -name freezer.state -exec sh -c 'echo THAWED | tee "$@"' sh {{}} +
    find "$group" -depth -type d -delete
    [ -e "$group" ] && busy=yes
  done < "$1/cgroups"
  [ -z "$busy" ] && $as_owner rm -rf --one-file-system "$1/nodes" && exec rm -rf "$1"
  sleep 0.1
done
"""


def _remove(watchdog: Watchdog) -> None:
    watchdog.release()
    watchdog.shell.wait()


@contextmanager
def workspace() -> Iterator[tuple[Path, Cgroups]]:
    """Gives a folder for the nodes' files, and their cgroups. Leave the block only after their namespaces have ended.

    The folder is in the cache, because containerd needs a real disk, which /tmp often is not.
    """
    parent = (locations.cache() / "nodes").resolve()
    folder = parent / f"kuberepro-{secrets.token_hex(4)}"
    cgroups = Cgroups(folder.name)
    parent.mkdir(0o700, parents=True, exist_ok=True)
    watchdog = Watchdog(_REMOVE, folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder / "lock"))  # held until the folder is gone
            (folder / "cgroups").write_text("".join(f"{group}\n" for group in cgroups.to_remove))
            _sweep(parent)
            (folder / "nodes").mkdir()
            yield folder / "nodes", cgroups
        finally:
            _remove(watchdog)
    if (folder / "cgroups").exists():
        raise CleanupFailed(f"left behind: {folder}, and the cgroups that it lists")


def _sweep(parent: Path) -> None:
    """Removes what is left of runs whose watchdog died with them, as when the machine loses power."""
    for folder in (each.parent for each in parent.glob("*/cgroups")):
        with suppress(OSError), locked(folder / "lock", 0) as is_abandoned:  # its run may be removing it just now
            if is_abandoned:
                _remove(Watchdog(_REMOVE, folder))
