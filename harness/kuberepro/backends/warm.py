"""Clusters that `kuberepro up` keeps running. The keeper holds a lock, so state without a held lock is stale."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kuberepro.backends.cluster import Cluster, file_log
from kuberepro.base import locations, versions
from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import locked
from kuberepro.base.processes import python_module, tail
from kuberepro.base.waiting import until
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Api


def folder(version: str) -> Path:
    return locations.cache() / "up" / version


def state(version: str) -> dict[str, Any] | None:
    """What the keeper published, if it is still alive."""
    file = folder(version) / "state.json"
    if not file.exists():
        return None
    with locked(folder(version) / "keeper", 0) as nobody_keeps_it, suppress(FileNotFoundError):
        if nobody_keeps_it:
            file.unlink()
            return None
        return dict(json.loads(file.read_bytes()))
    return None


def running() -> list[str]:
    names = (each.name for each in folder("").glob("*") if versions.is_version(each.name))
    return sorted(filter(state, names), key=versions.parse)


def up(version: str) -> dict[str, Any]:
    """Starts a keeper unless there is one, and gives its state. The downloads must be in the cache."""
    home = folder(version)
    home.mkdir(0o700, parents=True, exist_ok=True)
    with locked(home / "starting"):
        if not state(version):
            with (home / "keeper.log").open("wb") as log:
                argv = [*python_module("kuberepro.backends.keeper"), version]
                keeper = subprocess.Popen(
                    argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )
            until(lambda: keeper.poll() is not None or state(version), 300)
        if kept := state(version):
            return kept
    raise Inconclusive(tail((home / "keeper.log").read_text(), 20))


def stop(version: str) -> None:
    if kept := state(version):
        os.kill(kept["pid"], signal.SIGTERM)
        with locked(folder(version) / "keeper", 30):
            until(lambda: not Path(kept["folder"]).exists(), 5)


@contextmanager
def borrow(version: str) -> Iterator[Cluster | None]:
    """The warm cluster, unless there is none or another run has it: two runs could not take turns with names."""
    kept = state(version)
    if not kept:
        yield None
        return
    with locked(folder(version) / "user", 0) as free:
        access = kubeconfig.first_access(json.loads(Path(kept["folder"], "kubeconfig").read_bytes()))
        api = Api(kubeconfig.direct(access, folder(version)))
        logs = {name: file_log(Path(log)) for name, (_, log) in kept["processes"].items()}

        def faults() -> list[str]:
            dead = [name for name, (pid, _) in kept["processes"].items() if not _exists(pid)]
            ending = tail((folder(version) / "keeper.log").read_text()) if dead else ""
            return [f"{name} of the warm cluster is not running\n{ending}".strip() for name in dead]

        try:
            usable = free and not faults() and api.request("GET", "/readyz", timeout=5).ok
            cluster = Cluster(api, kept["version"], access, False, digests=kept["digests"], logs=logs, faults=faults)
            cluster.kubeconfig = str(Path(kept["folder"], "kubeconfig"))
            cluster.journal = Path(kept["folder"], "journal")
            yield cluster if usable else None
        finally:
            api.close()


def _exists(pid: int) -> bool:
    with suppress(ProcessLookupError):
        os.kill(pid, 0)
        return True
    return False
