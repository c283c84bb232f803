"""The process behind each cluster of `kuberepro up`. Only these outlive the command that started them."""

import json
import os
import shutil
import signal
import sys
from contextlib import ExitStack

from kuberepro.backends import warm
from kuberepro.backends.cluster import ClusterSpec
from kuberepro.backends.local import Local
from kuberepro.backends.local_cluster import LocalCluster
from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import locked, write_whole
from kuberepro.base.waiting import until
from kuberepro.base.watchdog import ending_daemons
from kuberepro.downloads.store import Store
from kuberepro.options import Options


def _serve(slot: warm.Slot, options: Options) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with locked(slot.folder / "daemon"):
        write_whole(slot.folder / "pid", str(os.getpid()))
        _serve_one_cluster(slot, options)
        while slot.name in warm.FOR_RUNS:
            _serve_one_cluster(slot, options)
    shutil.rmtree(slot.folder, ignore_errors=True)


def _serve_one_cluster(slot: warm.Slot, options: Options) -> None:
    """Starts a cluster, and stops it once a run has left it dirty."""
    restart_wanted = slot.folder / "restart"
    restart_wanted.unlink(missing_ok=True)
    spec = ClusterSpec(
        slot.version, kubelet=slot.name == warm.MANUAL_WITH_PODS, routes_services=slot.name.endswith(warm.ROUTED)
    )
    with ExitStack() as stack:
        cluster = Local(options, Store(offline=not options.pull, pull=options.pull)).launch(stack, spec)
        stack.enter_context(ending_daemons(cluster.plane.folder))  # a subject that a failed case left running
        slot.mark("unused")
        _publish(slot, cluster)
        stack.callback((slot.folder / "state.json").unlink, missing_ok=True)

        def is_used_up() -> bool:
            if slot.condition() == "dirty":
                with locked(slot.folder / "user", 0) as free:
                    if free and slot.condition() == "dirty":
                        return True
            cluster.check_alive()
            if restart_wanted.exists():
                restart_wanted.unlink()
                cluster.restart_controllers()
                _publish(slot, cluster)
            return False

        until(is_used_up, float("inf"), pause=0.05)


def _publish(slot: warm.Slot, cluster: LocalCluster) -> None:
    plane = cluster.plane
    state = {
        "version": cluster.version,
        "folder": str(plane.folder),
        "digests": cluster.digests,
        "processes": {name: [process.pid, str(process.stdout)] for name, process in plane.processes.items()},
    }
    write_whole(slot.folder / "state.json", json.dumps(state))


if __name__ == "__main__":
    try:
        _serve(warm.Slot(*sys.argv[1:3]), Options.of(dict.fromkeys(["upstream", *sys.argv[3:]], True)))
    except Inconclusive as error:
        sys.exit(str(error))
