"""A running kind cluster: its components, and loading images into it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from signal import SIGKILL
from typing import Any

from kuberepro.backends import images
from kuberepro.backends.cluster import STOP_GRACE_SECONDS, Cluster
from kuberepro.backends.containers import START_SECONDS
from kuberepro.base import processes
from kuberepro.base.errors import Inconclusive
from kuberepro.base.waiting import until, wait_for
from kuberepro.base.watchdog import scratch
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import COMPONENTS

_STATIC_PODS = "/etc/kubernetes/manifests"


@dataclass(kw_only=True)
class KindCluster(Cluster):
    capabilities = frozenset({Capability.LOAD_IMAGES, Capability.STOP_COMPONENTS})

    job: dict[str, Any]  # as kind_driver.py takes it
    driver: Callable[[dict[str, Any]], list[str]]  # gives the command that does a job
    _started: dict[str, str] = field(default_factory=dict)  # the container of each component that a step has started

    @property
    def _node(self) -> str:
        return f"{self.job['name']}-control-plane"

    def logs(self) -> dict[str, list[Callable[[], str]]]:
        return {name: [partial(self._log, f"{name}-{self._node}")] for name in COMPONENTS}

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
        # The status of a pod that a step has stopped lags behind, so there its container is compared.
        statuses = [each for each in statuses if each["name"] not in {*self.stopped, *self._started}]
        terminated = [status for status in statuses if "terminated" in status["state"]]
        replaced = [name for name, container in self._started.items() if self._container(name) != container]
        return sum(status["restartCount"] for status in statuses) + len(terminated) + len(replaced)

    def stop_component(self, name: str, signal: int) -> None:
        """Takes the static pod's manifest away, so that the kubelet does not start it again."""
        self._started.pop(name, None)
        container = self._container(name)
        self._on_node("mv", f"{_STATIC_PODS}/{name}.yaml", f"{_STATIC_PODS}/../{name}.stopped")
        for number, grace in ((signal, STOP_GRACE_SECONDS), (SIGKILL, 0)):
            with suppress(Inconclusive):  # it may have ended already
                self._ctr("tasks", "kill", f"--signal={int(number)}", container)
            until(lambda: not self._container(name), grace, pause=0.2)
        wait_for(f"{name} to stop", lambda: not self._running("pod", f"{name}-{self._node}"), pause=0.2)

    def start_component(self, name: str, version: str | None = None) -> None:
        self._on_node("mv", f"{_STATIC_PODS}/../{name}.stopped", f"{_STATIC_PODS}/{name}.yaml")
        wait_for(f"the kubelet to start {name}", lambda: self._container(name), pause=0.2)
        self._started[name] = self._container(name)

    def _container(self, name: str) -> str:
        """The ID of the component's running container, or nothing."""
        return min(self._running("container", name), default="")

    def _running(self, kind: str, name: str) -> set[str]:
        """The IDs of the running containers with this `container` name, or with this `pod` name."""
        named = self._ctr("containers", "list", "--quiet", f'labels."io.kubernetes.{kind}.name"=={name}').split()
        return {row.split()[0] for row in self._ctr("tasks", "list").splitlines() if "RUNNING" in row} & set(named)

    def _ctr(self, *arguments: str) -> str:
        return self._on_node("ctr", "--namespace=k8s.io", *arguments)

    def _on_node(self, *argv: str) -> str:
        return processes.run(argv[0], [self.job["engine"], "exec", self._node, *argv], 60).strip()

    def load_image(self, image: str) -> tuple[str, set[str]]:
        with scratch() as folder:
            archive = Path(image)
            if not archive.is_absolute():
                archive = images.save(self.job["engine"], image, folder / "image.tar")
            name, identity = images.contents(archive)
            job = self.driver(self.job | {"do": "load", "archive": str(archive)})
            return name, images.load(self._ctr, lambda: processes.run("kind load", job, START_SECONDS), identity)
