"""The `k3s` backend: one k3s container, through testcontainers."""

from collections.abc import Iterator
from contextlib import contextmanager

from kuberepro.backends.cluster import Cluster, ClusterSpec
from kuberepro.backends.containers import InContainers, wait_for_nodes
from kuberepro.base import processes
from kuberepro.downloads import packages
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import PROGRAMS


def arguments_for(spec: ClusterSpec) -> list[str]:
    gates = ClusterSpec(None, feature_gates=spec.feature_gates)
    flags = [(name, (spec if name in PROGRAMS else gates).flags_of(name)) for name in (*PROGRAMS, "kubelet")]
    extra = [f"--{name}-arg={flag}={value}" for name, each in flags for flag, value in each.items()]
    return ["server", "--disable=traefik", "--tls-san=127.0.0.1", *extra]


class K3s(InContainers):
    name = "k3s"
    capabilities = frozenset({Capability.START_CLUSTERS, Capability.CONFIGURE})
    library = "testcontainers"

    def lacks(self) -> list[str]:
        if super().lacks() or processes.try_to_run(self.driver({"do": "ping"}), 30):
            return super().lacks()
        return ["a Docker or podman socket that answers (see DOCKER_HOST)"]

    def refuses(self, spec: ClusterSpec) -> str | None:
        return f"needs {spec.nodes} nodes, and k3s runs one" if spec.nodes else super().refuses(spec)

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        image = spec.build or self.options.image or packages.pins("k3s")["images"][spec.version]
        with self.running(spec, {"image": image, "arguments": arguments_for(spec)}) as (cluster, _):
            # The log line that testcontainers waits for comes after the node has registered, if there is to be one.
            cluster.kubelet = bool(cluster.api.call("GET", "/api/v1/nodes")["items"])
            wait_for_nodes(cluster, int(cluster.kubelet))
            yield cluster
