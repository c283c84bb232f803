"""A Deployment that runs the subject in the cluster."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from kuberepro.base.errors import Inconclusive
from kuberepro.base.waiting import cancelled_by, wait_for
from kuberepro.kube.api import Api, ApiError, Object

ROLLOUT_SECONDS = 300

_HOPELESS = ("CrashLoopBackOff", "ErrImageNeverPull", "ImagePullBackOff", "InvalidImageName")


@dataclass(frozen=True)
class Deployment:
    api: Api
    namespace: str
    name: str

    @property
    def path(self) -> str:
        return f"/apis/apps/v1/namespaces/{self.namespace}/deployments/{self.name}"

    def pods(self) -> list[Object]:
        labels = self.api.call("GET", self.path)["spec"]["selector"].get("matchLabels", {})
        selector = {"labelSelector": ",".join(f"{key}={value}" for key, value in labels.items())}
        return list(self.api.call("GET", f"/api/v1/namespaces/{self.namespace}/pods", query=selector)["items"])

    def running(self) -> dict[str, Object]:
        """The status of each pod's first container, by the pod's name."""
        return {
            pod["metadata"]["name"]: status
            for pod in self.pods()
            for status in pod["status"].get("containerStatuses", [])
            if status["name"] == pod["spec"]["containers"][0]["name"]
        }

    def rolled_out(self) -> bool:
        """Old pods must be gone too, since one that is shutting down still acts."""
        stored = self.api.call("GET", self.path)
        status, wanted = stored.get("status", {}), stored["spec"]["replicas"]
        for state in (each["state"].get("waiting", {}) for each in self.running().values()):
            if state.get("reason") in _HOPELESS or "runAsNonRoot" in state.get("message", ""):
                log = ""
                with suppress(ApiError):  # one that never ran has none
                    log = "".join(self.logs(15).values())
                raise Inconclusive(f"Deployment {self.name}: {state['reason']} {state.get('message', '')}\n{log}")
        counts = (status.get("updatedReplicas"), status.get("availableReplicas"), len(self.pods()))
        return status.get("observedGeneration") == stored["metadata"]["generation"] and set(counts) == {wanted}

    def logs(self, lines: int) -> dict[str, str]:
        """The end of each pod's log, with the node's time, of a fixed width, before each line."""
        logs = {}
        for pod, status in self.running().items():
            path = f"/api/v1/namespaces/{self.namespace}/pods/{pod}/log"
            query = {"container": status["name"], "tailLines": str(lines), "timestamps": "true"}
            if not (response := self.api.read(path, query=query)).ok:
                raise ApiError(f"GET {path}", response)
            logs[pod] = response.body.decode(errors="replace")
        return logs

    def set_image(self, image: str, pull_policy: str) -> None:
        at = "/spec/template/spec/containers/0"
        values = {"image": image, "imagePullPolicy": pull_policy}
        patch = [{"op": "add", "path": f"{at}/{key}", "value": value} for key, value in values.items()]
        self.api.call("PATCH", self.path, patch, patch="json")

    def restore(self, image: str, pull_policy: str) -> None:
        with cancelled_by(None):
            self.set_image(image, pull_policy)
            with suppress(Inconclusive):  # the candidate's pods may still be crashing on their way out
                wait_for("the installed image", self.rolled_out, timeout=ROLLOUT_SECONDS, pause=0.3)


def log_from_now(deployments: list[Deployment]) -> Callable[[], str]:
    """A function that reads what the pods log from now on. They outlive a case, so earlier lines must not count."""
    last = {pod: text[:30] for each in deployments for pod, text in each.logs(1).items()}

    def read() -> str:
        logs = (item for each in deployments for item in each.logs(5000).items())
        lines = (line for pod, text in logs for line in text.splitlines() if line[:30] > last.get(pod, ""))
        return "\n".join(line.partition(" ")[2] for line in lines)

    return read


def pod_states(deployments: list[Deployment]) -> dict[str, tuple[str, object]]:
    """For each pod, its image's ID and a value that changes if it restarts."""
    return {
        pod: (status["imageID"], (status["restartCount"], "running" in status["state"]))
        for each in deployments
        for pod, status in each.running().items()
    }
