"""Small objects that a controller must react to, which show that it is at work. Each is removed again."""

import secrets
import time
from collections.abc import Callable

from kuberepro.base.waiting import until, wait_for
from kuberepro.kube.api import Api, Object
from kuberepro.kube.discovery import Resource

# The controllers look for new kinds every 30 s, and then may wait as long for their caches.
_TIMEOUT = 120
_NEW_PROBE_SECONDS = 1  # a controller backs off from an object that it cannot handle yet


def wait_for_garbage_collector(api: Api, namespace: str, owner: Resource, check_alive: Callable[[], None]) -> None:
    """Waits until it deletes an object whose owner, of this kind, does not exist."""
    reference = {"apiVersion": owner.api_version, "kind": owner.kind, "name": "kuberepro-probe", "uid": "none"}
    probe = {"metadata": {"ownerReferences": [reference]}}
    collection = f"/api/v1/namespaces/{namespace}/configmaps"
    _wait(f"the garbage collector to know {owner.kind}", api, collection, probe, lambda found: not found, check_alive)


def wait_for_quota_controller(api: Api, namespace: str, counted: Resource, check_alive: Callable[[], None]) -> None:
    """Waits until it counts the objects of this kind."""
    key = f"count/{counted.qualified_name}"
    probe = {"spec": {"hard": {key: "1000000"}}}

    def is_counted(quota: Object | None) -> bool:
        return key in (quota or {}).get("status", {}).get("used", {})

    collection = f"/api/v1/namespaces/{namespace}/resourcequotas"
    _wait(f"the quota controller to know {counted.kind}", api, collection, probe, is_counted, check_alive)


def wait_for_scheduler(api: Api, namespace: str, check_alive: Callable[[], None]) -> None:
    """Waits until it marks a Pod that fits no node."""
    spec = {
        "automountServiceAccountToken": False,
        "nodeSelector": {"kuberepro/probe": "none"},
        "containers": [{"name": "probe", "image": "none.invalid/probe"}],
    }

    def is_marked(pod: Object | None) -> bool:
        return bool((pod or {}).get("status", {}).get("conditions"))

    _wait("the scheduler", api, f"/api/v1/namespaces/{namespace}/pods", {"spec": spec}, is_marked, check_alive)


def wait_for_policies(api: Api, root: str, namespace: str, check_alive: Callable[[], None]) -> bool:
    """Waits until a new validating policy is enforced, and so every older one. False if that cannot be seen."""
    name = f"kuberepro-probe-{secrets.token_hex(4)}"
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["podtemplates"]}
    specs = {
        "validatingadmissionpolicies": {
            "matchConstraints": {"resourceRules": [rule], "objectSelector": {"matchLabels": {name: ""}}},
            "validations": [{"expression": "false"}],
        },
        "validatingadmissionpolicybindings": {"policyName": name, "validationActions": ["Deny"]},
    }
    template = {"spec": {"containers": [{"name": "probe", "image": "none.invalid/probe"}]}}
    probe = {"metadata": {"name": name, "labels": {name: ""}}, "template": template}

    def refusal() -> str | None:
        check_alive()
        answer = api.request("POST", f"/api/v1/namespaces/{namespace}/podtemplates", probe, query={"dryRun": "All"})
        return None if answer.ok else str(answer)

    try:
        for plural, spec in specs.items():
            if not api.request("POST", f"{root}/{plural}", {"metadata": {"name": name}, "spec": spec}).ok:
                return False
        return f"Policy '{name}'" in (until(refusal, 10, pause=0.05) or "")
    finally:
        for plural in specs:
            api.request_when_admitted("DELETE", f"{root}/{plural}/{name}")


def _wait(
    what: str,
    api: Api,
    collection: str,
    probe: Object,
    has_reacted: Callable[[Object | None], bool],
    check_alive: Callable[[], None],
) -> None:
    path, created = "", 0.0

    def reacted() -> bool:
        nonlocal path, created
        if path and has_reacted(api.get(path)):
            return True
        if time.monotonic() > created + _NEW_PROBE_SECONDS:
            remove()
            name = f"kuberepro-probe-{secrets.token_hex(4)}"
            api.call("POST", collection, probe | {"metadata": probe.get("metadata", {}) | {"name": name}})
            path, created = f"{collection}/{name}", time.monotonic()
        return False

    def remove() -> None:
        if path:
            api.request_when_admitted("DELETE", path)

    try:
        wait_for(what, reacted, check_alive, _TIMEOUT)
    finally:
        remove()
