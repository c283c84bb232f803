"""The cgroups that enforce pods' limits. Only root can make them on v1. On v2, systemd delegates a tree to anyone."""

import os
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kuberepro.base import processes
from kuberepro.node.namespaces import Namespaces

ROOT = Path("/sys/fs/cgroup")

_NEEDED_CONTROLLERS = {"cpu", "memory", "pids"}


def is_unified() -> bool:
    """Whether the machine has cgroup v2 alone."""
    return (ROOT / "cgroup.controllers").exists()


def _memberships(pid: int | str) -> Iterator[tuple[str, str]]:
    """The controllers of each hierarchy, which are empty for v2, and the process's path in it."""
    for line in Path(f"/proc/{pid}/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        yield controllers, path.lstrip("/")


def _v1_hierarchies() -> Iterator[tuple[Path, str, str]]:
    """Where each hierarchy is mounted, its controllers, and our path in it."""
    for controllers, path in _memberships("self"):
        mount_point = ROOT / (controllers.removeprefix("name=") or "unified")
        if mount_point.is_dir():
            yield mount_point, controllers, path


@cache
def _scope_command() -> list[str]:
    """What starts a command in a cgroup tree of its own, which systemd removes once it is empty. Empty if none does."""
    words = [shutil.which("systemd-run") or "systemd-run", "--scope", "--quiet", "--collect", "--property=Delegate=yes"]
    words += ["--user"] if os.geteuid() else []
    probe = f"cat {ROOT}$(sed -n s/^0:://p /proc/self/cgroup)/cgroup.controllers"
    delegated = processes.try_to_run([*words, "sh"], 60, stdin=probe) or ""
    return words if _NEEDED_CONTROLLERS.issubset(delegated.split()) else []


def are_available() -> bool:
    if is_unified():
        return bool(_scope_command())
    return os.geteuid() == 0 and all(os.access(point / path, os.W_OK) for point, _, path in _v1_hierarchies())


def mounts() -> Iterator[list[str]]:
    """The arguments of `mount` that show a node its cgroups, each ending with the mount point."""
    if is_unified():
        yield ["-t", "cgroup2", "cgroup", str(ROOT)]
        return
    yield ["-t", "tmpfs", "cgroup", str(ROOT)]
    for point, controllers, _ in _v1_hierarchies():
        options = f"none,{controllers}" if controllers.startswith("name=") else controllers
        yield [*(["-t", "cgroup", "-o", options] if controllers else ["-t", "cgroup2"]), "cgroup", str(point)]


class Cgroups:
    """Those of one cluster. Where none are available, its nodes stay in ours, which they cannot change."""

    def __init__(self, name: str) -> None:
        self.are_delegated = are_available()
        self.command = _scope_command() if is_unified() else []  # goes before the one that starts the cluster's network
        self.to_remove: list[Path] = []
        if self.are_delegated and not is_unified():
            self.to_remove = [point / path / name for point, _, path in _v1_hierarchies()]
        self._parents = self.to_remove

    def prepare(self, network_pid: int) -> None:
        """Makes room for the nodes, once the network's first processes are running."""
        for parent in self.to_remove:
            _make(parent)
        if self.command:
            scope = ROOT / dict(_memberships(network_pid))[""]
            _make(scope / "network")
            for pid in (scope / "cgroup.procs").read_text().split():
                (scope / "network/cgroup.procs").write_text(pid)
            _enable_controllers(scope)
            self._parents = [scope]

    def enter(self, node: Namespaces) -> None:
        """Puts the node's process 1 into a cgroup that the node sees as the root."""
        groups = [parent / node.name for parent in self._parents]
        for group in groups:
            _make(group)
            node.write(group / "cgroup.procs", "0")
        node.ask("unshare-cgroups")
        for group in groups if is_unified() else ():
            _make(group / "init")
            node.write(group / "init/cgroup.procs", "0")
            _enable_controllers(group)


def _make(group: Path) -> None:
    group.mkdir()
    for setting in ("cpuset.cpus", "cpuset.mems") if not is_unified() else ():
        if (group / setting).exists():  # no process can join until it has some
            (group / setting).write_text((group.parent / setting).read_text())


def _enable_controllers(group: Path) -> None:
    """Hands the controllers on to a v2 group's children. The group must have no process of its own."""
    names = (group / "cgroup.controllers").read_text().split()
    (group / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in names))
