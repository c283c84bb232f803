"""Clusters that `kuberepro up` keeps running, each in a slot with a process of its own (warm_daemon.py).

One slot is for people and for `exec`, and lasts until `down`. Runs use the others, so they never meet what was done by
hand. A run leaves its cluster to the next only if it changed nothing outside its cases' namespaces. Otherwise the
daemon replaces that cluster, and the next run takes the spare.
"""

import json
import os
import secrets
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from kuberepro.backends.cluster import Cluster
from kuberepro.base import locations, versions
from kuberepro.base.errors import Outage
from kuberepro.base.files import locked, write_whole
from kuberepro.base.processes import python_module, tail
from kuberepro.base.waiting import until, wait_for
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Api
from kuberepro.kube.audit import Audit
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.certificates import Authority
from kuberepro.options import Options

MANUAL = "manual"
MANUAL_WITH_PODS = "manual-pods"
ROUTED = "-routed"  # ends the name of a slot whose cluster routes Services
FOR_RUNS = ("run-1", "run-2")

Condition = Literal["unused", "clean", "dirty", "kept"]

_START_SECONDS = 300


@dataclass(frozen=True)
class Slot:
    """The daemon holds a lock, so files without a held lock are stale."""

    version: str
    name: str

    @property
    def folder(self) -> Path:
        return locations.cache() / "up" / self.version / self.name

    def daemon_pid(self) -> int | None:
        """The ID of its daemon's process, if that is alive."""
        if not (self.folder / "pid").exists():
            return None
        with suppress(FileNotFoundError), locked(self.folder / "daemon", 0, shared=True) as is_free:
            return None if is_free else int((self.folder / "pid").read_text())
        return None

    def state(self) -> dict[str, Any] | None:
        """What the daemon has published about its cluster, if that is ready."""
        with suppress(FileNotFoundError):
            return dict(json.loads((self.folder / "state.json").read_bytes())) if self.daemon_pid() else None
        return None

    def condition(self) -> str:
        with suppress(FileNotFoundError):
            return (self.folder / "condition").read_text()
        return "dirty"

    def mark(self, condition: Condition) -> None:
        write_whole(self.folder / "condition", condition)

    def start(self, *options: str) -> None:
        """Starts a daemon unless there is one, with these switches on. The downloads must be in the cache."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with locked(self.folder / "starting"):
            if self.daemon_pid():
                return
            for stale in ("pid", "state.json"):
                (self.folder / stale).unlink(missing_ok=True)
            with (self.folder / "daemon.log").open("wb") as log:
                argv = [*python_module("kuberepro.backends.warm_daemon"), self.version, self.name, *options]
                daemon = subprocess.Popen(
                    argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )
            until(lambda: daemon.poll() is not None or self.daemon_pid(), _START_SECONDS)

    def wait_until_ready(self) -> dict[str, Any]:
        until(lambda: self.state() or not self.daemon_pid(), _START_SECONDS)
        if state := self.state():
            return state
        raise Outage(tail((self.folder / "daemon.log").read_text(), 20))

    def stop(self) -> None:
        if pid := self.daemon_pid():
            os.kill(pid, signal.SIGTERM)
            until(lambda: not self.daemon_pid(), 30)
        shutil.rmtree(self.folder, ignore_errors=True)


def slots(version: str) -> list[Slot]:
    """Those whose daemons are alive."""
    found = (Slot(version, each.name) for each in sorted(Slot(version, "").folder.glob("*/")) if each.is_dir())
    return [slot for slot in found if slot.daemon_pid()]


def running() -> list[str]:
    names = (each.name for each in Slot("", "").folder.glob("*") if versions.is_version(each.name))
    return sorted(filter(slots, names), key=versions.parse)


def up(version: str, options: Options) -> dict[str, Any]:
    """Starts whichever of the version's clusters are not running, and gives the state of the one for people."""
    wanted = [Slot(version, name) for name in (MANUAL_WITH_PODS if options.pods else MANUAL, *FOR_RUNS)]
    for slot in wanted:
        slot.start(*(name for name in ("pull", "allow_privileged") if getattr(options, name)))
    for slot in wanted:
        slot.wait_until_ready()
    return wanted[0].wait_until_ready()


def stop(version: str) -> None:
    for slot in slots(version):
        slot.stop()


def drop_kept(version: str) -> None:
    """Gives up the clusters that earlier runs kept after a failure."""
    for slot in slots(version):
        with locked(slot.folder / "user", 0) as free:
            if free and slot.condition() == "kept":
                slot.mark("dirty")


def manual(stack: ExitStack, version: str, *, pods: bool) -> Cluster | None:
    """The cluster for people, if it is up."""
    wanted = (Slot(version, name) for name in ((MANUAL_WITH_PODS,) if pods else (MANUAL, MANUAL_WITH_PODS)))
    return next((_connect(stack, slot) for slot in wanted if slot.state()), None)


def borrow(stack: ExitStack, version: str, *, unused: bool) -> Cluster | None:
    """A cluster that is ours until the stack closes, if one is free."""
    found: Cluster | None = None

    def settled() -> bool:
        nonlocal found
        candidates = [slot for slot in slots(version) if slot.name in FOR_RUNS]
        # The used one comes first, which keeps the spare for a case that needs it.
        for condition in ("unused",) if unused else ("clean", "unused"):
            for slot in candidates:
                found = found or _take(stack, slot, condition)
        return bool(found) or not any(map(_is_being_replaced, candidates))

    until(settled, 30)
    return found


def start_for_one_run(stack: ExitStack, version: str, *, routes_services: bool) -> Cluster | None:
    """A new cluster that stops with the stack, unless a case asks to keep it."""
    slot = Slot(version, f"once-{secrets.token_hex(4)}{ROUTED if routes_services else ''}")
    stack.callback(lambda: None if slot.condition() == "kept" else slot.stop())
    slot.start()
    slot.wait_until_ready()
    return _take(stack, slot, "unused")


def _is_being_replaced(slot: Slot) -> bool:
    if not slot.state():
        return True
    with locked(slot.folder / "user", 0) as free:
        return free and slot.condition() in ("dirty", "unused")  # it may have become ready just now


def _take(stack: ExitStack, slot: Slot, condition: str) -> Cluster | None:
    with ExitStack() as holding:
        if not holding.enter_context(locked(slot.folder / "user", 0)) or slot.condition() != condition:
            return None
        if not slot.state():
            return None
        slot.mark("dirty")  # which it stays, should we be killed
        cluster = _connect(holding, slot)
        if cluster.faults() or not cluster.api.request("GET", "/readyz", timeout=5).ok:
            return None
        cluster.used = condition == "clean"
        holding.callback(lambda: slot.mark("kept" if cluster.kept else "clean" if cluster.reusable else "dirty"))
        stack.enter_context(holding.pop_all())
        return cluster


@dataclass(kw_only=True)
class WarmCluster(Cluster):
    """A cluster whose processes are the children of its slot's daemon."""

    capabilities = frozenset({Capability.RESTART_CONTROLLERS, Capability.REACH_LOOPBACK})

    slot: Slot
    pids: dict[str, int]
    log_files: dict[str, Path]

    def logs(self) -> dict[str, list[Callable[[], str]]]:
        return {name: [partial(file.read_text, "utf-8", "replace")] for name, file in self.log_files.items()}

    def faults(self) -> list[str]:
        dead = [name for name, pid in self.pids.copy().items() if not _exists(pid)]
        ending = tail((self.slot.folder / "daemon.log").read_text()) if dead else ""
        return [f"{name} of the warm cluster is not running\n{ending}".strip() for name in dead]

    def restart_controllers(self) -> None:
        name = "kube-controller-manager"
        old = self.pids.pop(name)

        def published_pid() -> int:
            return int(self.slot.wait_until_ready()["processes"][name][0])

        (self.slot.folder / "restart").touch()
        wait_for(f"a new {name}", lambda: published_pid() != old, self.check_alive)
        self.pids[name] = published_pid()


def _connect(stack: ExitStack, slot: Slot) -> Cluster:
    state = slot.wait_until_ready()
    folder = Path(state["folder"])
    access = kubeconfig.first_access(json.loads((folder / "kubeconfig").read_bytes()))
    api = Api(kubeconfig.direct(access, folder))
    stack.callback(api.close)
    return WarmCluster(
        api=api,
        version=state["version"],
        access=access,
        kubelet=slot.name == MANUAL_WITH_PODS,
        warm=True,
        kubeconfig=str(folder / "kubeconfig"),
        digests=state["digests"],
        audit=Audit(folder / "audit.log", Authority.load(folder / "ca")),
        folder=folder,
        slot=slot,
        pids={name: pid for name, (pid, _) in state["processes"].items()},
        log_files={name: Path(log) for name, (_, log) in state["processes"].items()},
    )


def _exists(pid: int) -> bool:
    with suppress(ProcessLookupError):
        os.kill(pid, 0)
        return True
    return False
