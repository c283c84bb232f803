"""Whether the scheduler could evict one of the user's pods to make room for one of a case's."""

from collections.abc import Iterator

from kuberepro.kube import bodies
from kuberepro.kube.api import Api, ApiError, Object

_CLASSES = "/apis/scheduling.k8s.io/v1/priorityclasses"


def pod_specs(stored: Object) -> Iterator[Object]:
    """The specs from which the object makes pods."""
    for key, value in bodies.fields(stored):
        if key == "spec" and isinstance(value, dict) and "containers" in value:
            yield value


def danger(api: Api, spec: Object, namespace: str) -> str | None:
    """Why a pod with this spec might preempt another, naming the field."""
    try:
        classes = api.call("GET", _CLASSES)["items"]
        default: Object = next(
            (each for each in classes if each.get("globalDefault")), {"value": 0, "metadata": {"name": ""}}
        )
        name = spec.get("priorityClassName") or default["metadata"]["name"]
        if name != default["metadata"]["name"]:
            return f"priorityClassName is {name}, with which it could preempt other pods"
        lowest = min([0, *(each["value"] for each in classes)])
        if default["value"] <= lowest or default.get("preemptionPolicy") == "Never":
            return None
        pods = api.call("GET", "/api/v1/pods", query={"fieldSelector": "spec.nodeName!="})["items"]
    except ApiError as error:
        if error.code != 403:
            raise
        return "priorityClassName cannot be checked for preemption, as you may not list priority classes and pods"
    for pod in pods:
        metadata = pod["metadata"]
        if pod["spec"].get("priority", 0) < default["value"] and metadata["namespace"] != namespace:
            victim = f"{metadata['namespace']}/{metadata['name']}"
            return f"priorityClassName gives it the priority {default['value']}, with which it could preempt {victim}"
    return None
