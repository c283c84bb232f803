"""A running kind cluster: its components' logs, and loading images into it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from kuberepro.backends import images
from kuberepro.backends.cluster import Cluster
from kuberepro.backends.containers import START_SECONDS
from kuberepro.base import processes
from kuberepro.base.errors import Inconclusive
from kuberepro.base.watchdog import scratch
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import COMPONENTS


@dataclass(kw_only=True)
class KindCluster(Cluster):
    capabilities = frozenset({Capability.LOAD_IMAGES})

    job: dict[str, Any]  # as kind_driver.py takes it
    driver: Callable[[dict[str, Any]], list[str]]  # gives the command that does a job

    @property
    def _node(self) -> str:
        return f"{self.job['name']}-control-plane"

    def logs(self) -> dict[str, Callable[[], str]]:
        return {name: partial(self._log, f"{name}-{self._node}") for name in COMPONENTS}

    def _log(self, pod: str) -> str:
        """The pod's log, after that of its previous container, which would tell of a crash."""
        path = f"/api/v1/namespaces/kube-system/pods/{pod}/log"
        responses = [self.api.read(path, query={"previous": previous}) for previous in ("true", "false")]
        if not any(response.ok for response in responses):
            raise Inconclusive(f"cannot read the log of {pod}: {responses[1]}")
        return "".join(response.body.decode(errors="replace") for response in responses if response.ok)

    def restarts(self) -> int:
        selector = {"labelSelector": "tier=control-plane"}
        pods = self.api.call("GET", "/api/v1/namespaces/kube-system/pods", query=selector)["items"]
        statuses = [status for pod in pods for status in pod["status"].get("containerStatuses", [])]
        terminated = [status for status in statuses if "terminated" in status["state"]]
        return sum(status["restartCount"] for status in statuses) + len(terminated)

    def load_image(self, image: str) -> tuple[str, set[str]]:
        before = self._stored_images()
        with scratch() as folder:
            archive = Path(image)
            if not archive.is_absolute():
                archive = images.save(self.job["engine"], image, folder / "image.tar")
            name, identity = images.contents(archive)
            processes.run("kind load", self.driver(self.job | {"do": "load", "archive": str(archive)}), START_SECONDS)
        # A pod's status names an image by its ID, its manifest's digest, or that of the archive's index (import-DATE).
        digests = {
            digest
            for reference, digest in self._stored_images().items()
            if reference == identity or (reference.startswith("import-") and reference not in before)
        }
        return name, {identity, *digests}

    def _stored_images(self) -> dict[str, str]:
        """The digest of each reference that the node's containerd has."""
        listing = [self.job["engine"], "exec", self._node, "ctr", "--namespace=k8s.io", "images", "list"]
        rows = map(str.split, processes.run("ctr", listing, 60).splitlines())
        return {row[0]: row[2] for row in rows if row}
