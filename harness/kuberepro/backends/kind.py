"""The `kind` backend: real nodes in Docker or podman."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kuberepro.backends.cluster import Cluster, ClusterSpec
from kuberepro.backends.containers import InContainers, wait_for_nodes
from kuberepro.backends.kind_cluster import KindCluster
from kuberepro.base import processes, versions
from kuberepro.base.errors import BadInput
from kuberepro.downloads import packages
from kuberepro.downloads.store import Download
from kuberepro.kube.capabilities import Capability

_SECTIONS = {
    "kube-apiserver": "apiServer",
    "kube-controller-manager": "controllerManager",
    "kube-scheduler": "scheduler",
}


@cache
def engine() -> str | None:
    """The container engine that kind will pick."""
    chosen = os.environ.get("KIND_EXPERIMENTAL_PROVIDER")
    names = [chosen] if chosen else ["docker", "podman"]
    if not chosen and not (processes.try_to_run(["docker", "-v"], 30) or "").startswith("Docker version"):
        names.remove("docker")  # podman can be installed under that name
    return next((name for name in names if processes.try_to_run([name, "info"], 30)), None)


def config_for(spec: ClusterSpec) -> dict[str, Any]:
    extra = {_SECTIONS[component]: {"extraArgs": dict(flags)} for component, flags in spec.flags}
    # With workers, the control-plane node is tainted, and does not count as one that pods can use.
    workers = [{"role": "worker"}] * spec.nodes
    return {
        "kind": "Cluster",
        "apiVersion": "kind.x-k8s.io/v1alpha4",
        "networking": {"apiServerAddress": "127.0.0.1"},
        "featureGates": {name: value == "true" for name, value in spec.feature_gates},
        "nodes": [{"role": "control-plane"}, *workers],
        "kubeadmConfigPatches": [json.dumps({"kind": "ClusterConfiguration", **extra})] if extra else [],
    }


class Kind(InContainers):
    name = "kind"
    capabilities = KindCluster.capabilities | {Capability.START_CLUSTERS, Capability.CONFIGURE}
    library = "pytest_kind"
    width = 2 if (os.cpu_count() or 1) >= 4 else 1

    def lacks(self) -> list[str]:
        return super().lacks() + ([] if engine() else ["a running Docker or podman"])

    def prefetch(self, spec: ClusterSpec) -> None:
        self._kind(self._choose(spec)[0])

    def _choose(self, spec: ClusterSpec) -> tuple[str, str]:
        """The kind release and the image.

        An image of the user's own gets the newest kind, whatever its tag: kind 0.31 cannot load images into a node
        image that was built after June 2026.
        """
        rows = packages.pins("kind")["images"]
        if own := spec.build or self.options.image:
            return _named_release() or max((release for release, _ in rows.values()), key=versions.parse), own
        release, image = rows[spec.version]
        return release, image

    def _kind(self, release: str) -> Path:
        if release in packages.pinned("kubernetes-kind"):
            return packages.conda(self.store, "kubernetes-kind", release).path / "bin" / "kind"
        url = f"{packages.pins('kind')['releases']}/v{release}/kind-{packages.SYSTEM}-{packages.ARCHITECTURE}"
        source = Download(url=url, file="bin/kind", checksum_url=f"{url}.sha256sum")
        return self.store.get(f"kind-{release}", [source]).path / "bin" / "kind"

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        release, image = self._choose(spec)
        job = {"kind": str(self._kind(release)), "engine": engine(), "image": image, "config": config_for(spec)}
        with self.running(spec, job) as (cluster, job):
            wait_for_nodes(cluster, 1 + spec.nodes)
            yield KindCluster(**vars(cluster), job=job, driver=self.driver)


def _named_release() -> str | None:
    """The kind release that the user wants for an image of their own."""
    named = os.environ.get("KUBEREPRO_KIND_VERSION")
    if not named:
        return None
    if not re.fullmatch(r"v?[0-9]+\.[0-9]+\.[0-9]+", named):
        raise BadInput(f"KUBEREPRO_KIND_VERSION is '{named}', which is not a release of kind such as 0.31.0")
    return named.removeprefix("v")
