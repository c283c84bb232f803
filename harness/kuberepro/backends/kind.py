"""The `kind` backend: real nodes in Docker or podman."""

import json
import os
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from kuberepro.backends.cluster import Cluster, ClusterSpec
from kuberepro.backends.containers import START_SECONDS, InContainers, wait_for_nodes
from kuberepro.base import processes, versions
from kuberepro.base.errors import Inconclusive
from kuberepro.base.lifelines import scratch
from kuberepro.downloads import packages
from kuberepro.downloads.store import Source
from kuberepro.kube.api import Api

_SECTIONS = {
    "kube-apiserver": "apiServer",
    "kube-controller-manager": "controllerManager",
    "kube-scheduler": "scheduler",
}


@cache
def engine() -> str | None:
    """The container engine that kind will pick."""
    chosen = os.environ.get("KIND_EXPERIMENTAL_PROVIDER")
    return next(
        (name for name in ([chosen] if chosen else ["docker", "podman"]) if processes.try_to_run([name, "info"], 30)),
        None,
    )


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
    library = "pytest_kind"
    width = 2 if (os.cpu_count() or 1) >= 4 else 1

    def lacks(self) -> list[str]:
        return super().lacks() + ([] if engine() else ["a running Docker or podman"])

    def prefetch(self, spec: ClusterSpec) -> None:
        self._kind(self._choose(spec)[0])

    def _choose(self, spec: ClusterSpec) -> tuple[str, str]:
        """The kind release and the image. An image of the user's own gets the newest kind."""
        images = packages.pins("kind")["images"]
        if own := spec.build or self.options.image:
            return max((release for release, _ in images.values()), key=versions.parse), own
        release, image = images[spec.version]
        return release, image

    def _kind(self, release: str) -> Path:
        if release in packages.pinned("kubernetes-kind"):
            return packages.conda(self.store, "kubernetes-kind", release).path / "bin" / "kind"
        url = f"{packages.pins('kind')['releases']}/v{release}/kind-{packages.SYSTEM}-{packages.ARCHITECTURE}"
        return (
            self.store.get(f"kind-{release}", [Source(url=url, file="bin/kind", checksum_url=f"{url}.sha256sum")]).path
            / "bin"
            / "kind"
        )

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        release, image = self._choose(spec)
        job = {"kind": str(self._kind(release)), "engine": engine(), "image": image, "config": config_for(spec)}
        with self.running(spec, job) as (cluster, job):
            wait_for_nodes(cluster, 1 + spec.nodes)
            node = f"{job['name']}-control-plane"
            cluster.logs = {name: partial(_log, cluster.api, f"{name}-{node}") for name in ("etcd", *_SECTIONS)}
            cluster.restarts = partial(_restarts, cluster.api)
            cluster.load_image = partial(self._load, job)
            yield cluster

    def _load(self, job: dict[str, Any], image: str) -> tuple[str, set[str]]:
        with scratch() as folder:
            archive = Path(image) if image.startswith("/") else folder / "image.tar"
            if not image.startswith("/"):
                if not processes.try_to_run([job["engine"], "image", "inspect", image], 30):
                    processes.run(f"pulling {image}", [job["engine"], "pull", image], START_SECONDS)
                processes.run(f"saving {image}", [job["engine"], "save", "--output", archive, image], START_SECONDS)
            name, identity = _contents(archive)
            processes.run("kind load", self.driver(job | {"do": "load", "archive": str(archive)}), START_SECONDS)
        # A pod's status names an image by its ID, or by the digest of the manifest that containerd imported it under.
        listing = [job["engine"], "exec", f"{job['name']}-control-plane", "ctr", "--namespace=k8s.io", "images", "list"]
        rows = [line.split() for line in processes.run("ctr", listing, 60).splitlines()]
        return name, {identity, *(row[2] for row in rows if row and row[0] == identity)}


def _contents(archive: Path) -> tuple[str, str]:
    """The name and the ID of the one image in an archive from `docker save` or `podman save`."""
    try:
        with tarfile.open(archive) as tar:
            stream = tar.extractfile("manifest.json")
            (entry,) = json.load(stream) if stream else []
        return entry["RepoTags"][0], "sha256:" + Path(entry["Config"]).stem.removeprefix("sha256:")
    except (tarfile.TarError, KeyError, ValueError, TypeError, IndexError) as error:
        raise Inconclusive(f"{archive.name} must hold one tagged image, as `docker save NAME:TAG` writes it") from error


def _log(api: Api, pod: str) -> str:
    """A crash's last words are in the log of the container before this one."""
    path = f"/api/v1/namespaces/kube-system/pods/{pod}/log"
    responses = [api.request("GET", path, query={"previous": previous}) for previous in ("true", "false")]
    if not any(response.ok for response in responses):
        raise Inconclusive(f"cannot read the log of {pod}: {responses[1]}")
    return "".join(response.body.decode(errors="replace") for response in responses if response.ok)


def _restarts(api: Api) -> int:
    pods = api.call("GET", "/api/v1/namespaces/kube-system/pods", query={"labelSelector": "tier=control-plane"})[
        "items"
    ]
    statuses = [status for pod in pods for status in pod["status"].get("containerStatuses", [])]
    return sum(status["restartCount"] + ("terminated" in status["state"]) for status in statuses)
