"""When a new cluster is ready for a scenario."""

from kuberepro.base import versions
from kuberepro.base.waiting import Faults, wait_for
from kuberepro.kube.api import Api, Object

_ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles"


def server_version(api: Api) -> str:
    return str(api.call("GET", "/version")["gitVersion"])


def wait_for_account(api: Api, namespace: str, version: str, faults: Faults = list) -> None:
    """Until the default ServiceAccount exists, and below 1.24 has its token, the server refuses Pods."""
    needs = "secrets" if versions.parse(version) < (1, 24) else "metadata"
    path = f"/api/v1/namespaces/{namespace}/serviceaccounts/default"
    pauses = iter((0.005, 0.01, 0.02, 0.04))

    def exists() -> bool:
        response = api.request("GET", path)
        return response.code == 403 or (response.ok and needs in response.object)

    wait_for(f"the default ServiceAccount of {namespace}", exists, faults, 60, lambda: next(pauses, 0.08))


def wait_for_controllers(api: Api, version: str, faults: Faults = list) -> None:
    def rules(role: str) -> list[Object]:
        return api.request("GET", f"{_ROLES}/{role}").object.get("rules") or []

    def aggregated() -> bool:
        admin = rules("admin")
        parts = (f"system:aggregate-to-{role}" for role in ("view", "edit", "admin"))
        return bool(admin) and all(rule in admin for part in parts for rule in rules(part))

    wait_for("the admin role to be aggregated", aggregated, faults)
    wait_for(
        "Service kubernetes", lambda: api.request("GET", "/api/v1/namespaces/default/services/kubernetes").ok, faults
    )
    wait_for_account(api, "default", version, faults)


def ready_nodes(api: Api) -> list[Object] | None:
    """The nodes that have a working kubelet, or None if we may not look."""
    response = api.read("/api/v1/nodes")
    if not response.ok:
        return None
    return [
        node
        for node in response.object["items"]
        if node["status"].get("nodeInfo", {}).get("kubeletVersion")
        and any((each["type"], each["status"]) == ("Ready", "True") for each in node["status"].get("conditions", []))
    ]
