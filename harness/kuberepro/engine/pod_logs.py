"""Reads `log: KIND/NAME[/CONTAINER]`, which is the log of a pod or of a workload's pods."""

from kuberepro.base.errors import Inconclusive, suggestion
from kuberepro.engine.client import Client
from kuberepro.kube.api import Object


def read(client: Client, name: str) -> dict[object, str]:
    """The log of each container by its ID, with that of its last run before a restart."""
    kind, object_name, *wanted = name.split("/")
    logs: dict[object, str] = {}
    for pod in _pods_of(client, kind, object_name):
        spec, status = pod["spec"], pod["status"]
        names = [each["name"] for key in spec if key.lower().endswith("containers") for each in spec[key]]
        if wanted and wanted[0] not in names:
            raise Inconclusive(f"it has no container '{wanted[0]}'{suggestion(wanted[0], names)}")
        path = f"/api/v1/namespaces/{client.namespace}/pods/{pod['metadata']['name']}/log"
        for container in (each for key in status if key.endswith("ontainerStatuses") for each in status[key]):
            if not wanted or container["name"] == wanted[0]:
                logs |= _runs_of(client, path, container)
    return logs


def _runs_of(client: Client, path: str, container: Object) -> dict[object, str]:
    runs = {}
    if earlier := container.get("lastState", {}).get("terminated", {}).get("containerID"):
        runs[earlier] = "true"
    if "waiting" not in container["state"] and container.get("containerID"):
        runs[container["containerID"]] = "false"
    query = {"container": container["name"]}
    return {run: client.api.text(path, query | {"previous": previous}) for run, previous in runs.items()}


def _pods_of(client: Client, kind: str, name: str) -> list[Object]:
    found = client.api.get(client.resource(kind).path(client.namespace, name))
    if not found or found["kind"] == "Pod":
        return [found] if found else []
    selector = (found.get("spec") or {}).get("selector") or {}
    labels = selector.get("matchLabels", selector)
    if not labels or "matchExpressions" in selector:
        raise Inconclusive(f"{kind}/{name} does not select pods by plain labels")
    query = {"labelSelector": ",".join(f"{key}={value}" for key, value in labels.items())}
    pods = client.api.call("GET", f"/api/v1/namespaces/{client.namespace}/pods", query=query)["items"]
    return sorted(pods, key=lambda pod: pod["metadata"]["creationTimestamp"])
