"""Writes that are harmless in themselves, but would make a controller take something that is not ours."""

from collections.abc import Callable

from kuberepro.kube.api import Api, ApiError, Object
from kuberepro.kube.paths import Target

_WORKLOADS = {
    "replicationcontrollers",
    "replicasets",
    "deployments",
    "deploymentconfigs",
    "statefulsets",
    "daemonsets",
    "jobs",
}
_CLAIMANTS = {"persistentvolumeclaims", "statefulsets"}


def endangered(api: Api, target: Target, is_ours: Callable[[Object], bool], *, own_namespace: bool) -> str | None:
    """Selectors and storage classes are not compared: a tool's request may be protobuf, and may be patched later."""
    if target.plural in _CLAIMANTS:
        for volume in _visible(api, "/api/v1/persistentvolumes"):
            if "claimRef" not in volume["spec"] and not is_ours(volume):
                return f"its claim could take the free PersistentVolume {volume['metadata']['name']}"
    if target.plural in _WORKLOADS and not own_namespace:
        for root, plural in (("/api/v1", "pods"), ("/apis/apps/v1", "replicasets")):
            for item in _visible(api, f"{root}/namespaces/{target.namespace}/{plural}"):
                metadata = item["metadata"]
                if metadata.get("labels") and not metadata.get("ownerReferences") and not is_ours(item):
                    return f"its {target.plural} could adopt {plural}/{metadata['name']}, which has no owner"
    return None


def _visible(api: Api, path: str) -> list[Object]:
    """Nothing if we may not look. Any other failure must not pass for an empty list."""
    response = api.read(path)
    if not response.ok and response.code != 403:
        raise ApiError(f"GET {path}", response)
    return response.object.get("items") or []
