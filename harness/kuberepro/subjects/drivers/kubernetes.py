"""The subject `kubernetes`, whose build is the cluster itself."""

from pathlib import Path

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.subjects.drivers.driver import Driver


class KubernetesDriver(Driver):
    def files(self, backend: Backend, spec: ClusterSpec) -> list[Path]:
        return backend.binaries_of(spec)

    def start(self, sandbox: Sandbox, store: Store) -> None:
        """The backend has started it, and the sandbox watches its health."""
