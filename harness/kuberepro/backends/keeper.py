"""The process behind `kuberepro up`: the only one that outlives the command that started it."""

import json
import os
import signal
import sys
from contextlib import ExitStack

from kuberepro.backends import warm
from kuberepro.backends.cluster import ClusterSpec
from kuberepro.backends.local import Local
from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import locked, write_whole
from kuberepro.base.waiting import until
from kuberepro.downloads.store import Store
from kuberepro.options import Options


def _keep(version: str) -> None:
    folder = warm.folder(version)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with locked(folder / "keeper"), ExitStack() as stack:
        cluster, plane = Local(Options(upstream=True), Store(offline=True)).launch(stack, ClusterSpec(version))
        state = {
            "pid": os.getpid(),
            "version": cluster.version,
            "folder": str(plane.folder),
            "digests": cluster.digests,
            "processes": {name: [process.pid, str(process.stdout)] for name, process in plane.processes.items()},
        }
        stack.callback(write_whole(folder / "state.json", json.dumps(state)).unlink, missing_ok=True)
        faults = until(plane.faults, float("inf"), pause=0.2) or []
        print("\n".join(faults), flush=True)


if __name__ == "__main__":
    try:
        _keep(sys.argv[1])
    except Inconclusive as error:
        sys.exit(str(error))
