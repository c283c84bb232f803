"""Waits until a stored object takes effect on later requests. The server admits and authorizes from caches."""

import time
from collections.abc import Callable, Mapping

from kuberepro.backends import probes
from kuberepro.backends.cluster import Cluster
from kuberepro.base.errors import Outage
from kuberepro.base.waiting import until
from kuberepro.kube.paths import Target

_CACHED_GROUPS = ("admissionregistration.k8s.io", "rbac.authorization.k8s.io", "scheduling.k8s.io", "node.k8s.io")
_CACHED_KINDS = ("resourcequotas", "limitranges", "storageclasses.storage.k8s.io", "ingressclasses.networking.k8s.io")
_CACHE_SECONDS = 0.15  # the server's own watches deliver a change within a few milliseconds
_POLICY_SECONDS = 2.5  # it compiles changed policies once a second
_QUOTA_TIMEOUT = 15


def acts_later(target: Target) -> bool:
    """Whether a write to this changes how other requests are treated. A namespace does that with its labels."""
    is_namespace = target.resource == "namespaces" and bool(target.name)
    return not target.subresource and (
        is_namespace or target.group in _CACHED_GROUPS or target.resource in _CACHED_KINDS
    )


def wait_until_in_effect(
    cluster: Cluster, writes: Mapping[Target, float], namespace: str, check_alive: Callable[[], None]
) -> None:
    """`writes` has the time of each."""
    ready = max(writes.values()) + _CACHE_SECONDS
    for place in {each.namespace for each in writes if each.resource == "resourcequotas"}:
        if not cluster.custom_controllers and "kube-controller-manager" not in cluster.stopped:
            _wait_for_quotas(cluster, place, check_alive)
            ready = time.monotonic() + _CACHE_SECONDS
    if policies := {each.resource: when for each, when in writes.items() if "admissionpolic" in each.resource}:
        can_probe = cluster.ours and all(each.startswith("validating") for each in policies)
        root = next(each.root for each in writes if each.resource in policies)
        if not (can_probe and probes.wait_for_policies(cluster.api, root, namespace, check_alive)):
            ready = max(ready, max(policies.values()) + _POLICY_SECONDS)
    until(check_alive, max(0, ready - time.monotonic()), pause=0.05)


def _wait_for_quotas(cluster: Cluster, namespace: str, check_alive: Callable[[], None]) -> None:
    """The server enforces a quota's status, which the controller manager writes."""

    def have_status() -> bool:
        check_alive()
        quotas = cluster.api.call("GET", f"/api/v1/namespaces/{namespace}/resourcequotas")["items"]
        return all(each["spec"].get("hard") == each.get("status", {}).get("hard") for each in quotas)

    if not until(have_status, _QUOTA_TIMEOUT, pause=0.02):
        raise Outage(f"a ResourceQuota got no status within {_QUOTA_TIMEOUT} s, so it is not enforced")
