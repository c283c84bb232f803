"""Runs the user's own command against a cluster, in their terminal and with their environment."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.processes import Group
from kuberepro.base.watchdog import scratch
from kuberepro.downloads import packages
from kuberepro.kube import kubeconfig


def run_against(backend: Backend, spec: ClusterSpec, argv: Sequence[str], stdout: IO[str] | None = None) -> int:
    """Its exit status, as a shell would give it."""
    if argv[0] != "kubectl" and not shutil.which(argv[0]):
        raise BadInput(f"there is no command '{argv[0]}'")
    with backend.start(spec) as cluster, scratch() as folder, Group(folder) as group:
        if not cluster.access:
            raise BadInput("exec is for clusters that kuberepro starts; for your own, run the command yourself")
        kubectl = packages.kubectl(backend.store, packages.kubectl_version(cluster.version))
        env = os.environ | {
            "KUBECONFIG": str(kubeconfig.write(folder / "kubeconfig", cluster.access)),
            "KUBECACHEDIR": str(folder / "cache"),
            "PATH": os.pathsep.join((str(kubectl.path / "bin"), os.environ.get("PATH", os.defpath))),
            **{name: ",".join(filter(None, (os.environ.get(name), "127.0.0.1"))) for name in ("NO_PROXY", "no_proxy")},
        }
        with _terminal_given_to(group.id):
            status = subprocess.Popen(argv, env=env, stdout=stdout, process_group=group.id).wait()
        if status == 0 and (faults := cluster.faults()):
            raise Inconclusive(faults[0])
    return status if status >= 0 else 128 - status


@contextmanager
def _terminal_given_to(group: int) -> Iterator[None]:
    """A child in a process group of its own could not read the terminal otherwise."""
    ours = False
    with suppress(OSError):
        ours = os.tcgetpgrp(0) == os.getpgrp()
    if not ours:
        yield
        return
    sys.stdout.flush()
    handler = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(0, group)
    try:
        yield
    finally:
        os.tcsetpgrp(0, os.getpgrp())
        signal.signal(signal.SIGTTOU, handler)
