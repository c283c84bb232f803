"""The `existing` backend: a cluster that the user names. The engine guards it, as it has no `access`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from kuberepro.backends.cluster import Cluster, ClusterSpec
from kuberepro.backends.unmanaged import Unmanaged
from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.kube.discovery import Discovery


class Existing(Unmanaged):
    name = "existing"
    own_options = ("kubeconfig", "context", "namespace", "throwaway_cluster")
    keeps_version_suffix = True

    def lacks(self) -> list[str]:
        return [] if self.options.kubeconfig or self.options.context else ["--kubeconfig or --context"]

    @cached_property
    def _cluster(self) -> Cluster:
        return self.connect(self.options.kubeconfig, self.options.context)

    def gives_kubelet(self, wanted: bool) -> bool:
        return self._cluster.kubelet

    def default_version(self) -> str:
        return versions.plain(self._cluster.version)

    def resolve(self, wanted: str) -> str:
        if not versions.within(self._cluster.version, versions.plain(wanted)):
            raise BadInput(f"Kubernetes {wanted} was asked for, but this cluster runs {self._cluster.version}")
        return self.default_version()

    def has_installed(self, crds: list[str]) -> bool:
        return all(map(Discovery(self._cluster.api).serves, crds))

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        yield self._cluster
