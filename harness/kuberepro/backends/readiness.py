"""When a new cluster is ready for a scenario."""

from collections.abc import Callable

from kuberepro.backends import probes
from kuberepro.base import versions
from kuberepro.base.waiting import wait_for
from kuberepro.kube.api import Api, Object
from kuberepro.kube.discovery import Resource

_ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
_POD_TEMPLATES = Resource("v1", "PodTemplate", "podtemplates", True)  # a kind that nothing else is creating


def server_version(api: Api) -> str:
    return str(api.call("GET", "/version")["gitVersion"])


def wait_for_api_server(api: Api, check_alive: Callable[[], None]) -> None:
    wait_for("the API server", lambda: api.request("GET", "/readyz", timeout=5).ok, check_alive)


def wait_for_component(name: str, api: Api, check_alive: Callable[[], None]) -> None:
    """Waits until the scheduler or the controller manager reacts to a probe."""
    if name == "kube-scheduler":
        probes.wait_for_scheduler(api, "kube-system", check_alive)
    else:
        probes.wait_for_garbage_collector(api, "kube-system", _POD_TEMPLATES, check_alive)
        probes.wait_for_quota_controller(api, "kube-system", _POD_TEMPLATES, check_alive)


def wait_for_namespace(api: Api, namespace: str, version: str, check_alive: Callable[[], None]) -> None:
    """Waits for the objects that every namespace gets. Pods are refused until its account is there."""
    release = versions.parse(version)
    wanted = {"serviceaccounts/default": "secrets" if release < (1, 24) else "metadata"}
    if release >= (1, 21):
        wanted["configmaps/kube-root-ca.crt"] = "metadata"
    for name, field in wanted.items():

        def exists(name: str = name, field: str = field) -> bool:
            response = api.request("GET", f"/api/v1/namespaces/{namespace}/{name}")
            return response.code == 403 or (response.ok and field in response.object)

        wait_for(f"{name} in {namespace}", exists, check_alive, 60, pause=0.02)


def wait_for_controllers(api: Api, version: str, check_alive: Callable[[], None], *, probe: bool) -> None:
    """Waits for a cluster's first objects. With `probe`, also for the controllers that start later than the rest."""

    def rules(role: str) -> list[Object]:
        return api.request("GET", f"{_ROLES}/{role}").object.get("rules") or []

    def aggregated() -> bool:
        admin = rules("admin")
        parts = (f"system:aggregate-to-{role}" for role in ("view", "edit", "admin"))
        return bool(admin) and all(rule in admin for part in parts for rule in rules(part))

    wait_for("the admin role to be aggregated", aggregated, check_alive)
    service = "/api/v1/namespaces/default/services/kubernetes"
    wait_for("Service kubernetes", lambda: api.request("GET", service).ok, check_alive)
    wait_for_namespace(api, "default", version, check_alive)
    if probe:
        wait_for_namespace(api, "kube-system", version, check_alive)
        wait_for_component("kube-scheduler", api, check_alive)
        wait_for_component("kube-controller-manager", api, check_alive)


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
