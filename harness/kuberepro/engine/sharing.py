"""The few things that a case may do on a cluster that it shares. For anything else, it needs a cluster of its own.

A request is allowed if it can neither affect another case nor show another case's work to this one.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

from kuberepro.kube import bodies
from kuberepro.kube.api import Object
from kuberepro.kube.paths import READS, Target

CRDS = "customresourcedefinitions.apiextensions.k8s.io"

_STATIC_PATHS = ("/version", "/healthz", "/livez", "/readyz", "/flagz")
_DISCOVERY_PATHS = ("/api", "/openapi")
_REPLICATED = ("replicationcontrollers", "deployments.apps", "replicasets.apps", "statefulsets.apps")
_POD_MAKERS = (*_REPLICATED, "pods", "jobs.batch", "cronjobs.batch", "daemonsets.apps")
_CLUSTER_WIDE_ADDRESSES = ("nodePort", "healthCheckNodePort", "clusterIP", "clusterIPs", "externalIPs")
_ROUTED_ADDRESSES = ("ingress", "loadBalancerIP")  # kube-proxy takes these for the whole node
_NODE_WIDE_FIELDS = ("hostPort", "hostNetwork", "hostPID", "hostIPC", "hostPath", "privileged", "priorityClassName")
_NODE_CAPACITY = ("requests", "limits")  # what one pod takes, another case's cannot have
# Cluster-scoped kinds of which a shared cluster has only what it began with.
_UNCHANGING = {
    "componentstatuses",
    "apiservices.apiregistration.k8s.io",
    "csidrivers.storage.k8s.io",
    "ingressclasses.networking.k8s.io",
    "runtimeclasses.node.k8s.io",
    "validatingwebhookconfigurations.admissionregistration.k8s.io",
}


@dataclass(frozen=True)
class Claim:
    """What is a case's own on a shared cluster, and what its neighbours bring."""

    id: str  # a name that contains this is the case's own
    namespace: str
    crds: frozenset[str] = frozenset()  # by name; no neighbour has them at the same time
    neighbours_crds: frozenset[str] = frozenset()
    neighbours_nodes: bool = False  # there are simulated nodes, which its pods or its commands could notice
    kubelet: bool = False

    def owns(self, name: Any) -> bool:
        return isinstance(name, str) and self.id in name


def objection(claim: Claim, method: str, url: str, body: Any = None) -> str | None:
    """Why the request is not known to be harmless, if it is not."""
    target = Target.of(url)
    if not target:
        path = urlsplit(url).path
        return None if method in READS and _is_the_same_alone(claim, path) else f"it uses {path}"
    if target.resource in claim.neighbours_crds or (target.resource == CRDS and target.name in claim.neighbours_crds):
        return f"it uses {target}, whose CRD another case defines"
    if method in READS or target.stores_nothing(method):
        if _may_read(claim, method, target) or _selects_no_neighbour(claim, target, url):
            return None
        return f"it reads {target}, where other cases' objects would show"
    content = bodies.parsed(body)
    if target.namespace == claim.namespace or claim.owns(target.namespace):
        return None if method == "DELETE" else _reach_beyond_namespace(claim, target, content)
    if not target.namespace and _is_own_cluster_object(claim, method, target, content):
        return None
    return f"it writes {target}, outside its own namespace"


def objection_to_filtered_list(claim: Claim, url: str) -> str | None:
    """As `objection`, for a list from which other cases' objects are left out."""
    target = Target.of(url)
    return None if target and target.resource in _HARMLESS_WHEN_OWN else objection(claim, "GET", url)


def _selects_no_neighbour(claim: Claim, target: Target, url: str) -> bool:
    """Whether a list's field selector asks for a value of the case's own, or for one cluster-scoped name."""
    selector = ",".join(parse_qs(urlsplit(url).query).get("fieldSelector", [])[:1])
    wanted = dict(re.findall(r"(?:^|,)([\w.]+)==?([^,]*)", selector))
    if any(map(claim.owns, wanted.values())):
        return True
    name = wanted.get("metadata.name")
    return bool(name) and target.resource in (CRDS, *_HARMLESS_WHEN_OWN) and name not in claim.neighbours_crds


def _is_the_same_alone(claim: Claim, path: str) -> bool:
    """For a path that is no resource's: whether its answer does not depend on the neighbours."""
    if path.startswith("/api/") or (path.startswith("/apis/") and path.strip("/") != "apis"):
        group = path.split("/")[2]
        return not any(name.partition(".")[2] == group for name in claim.neighbours_crds)
    return path.startswith(_STATIC_PATHS) or (path.startswith(_DISCOVERY_PATHS) and not claim.neighbours_crds)


def _may_read(claim: Claim, method: str, target: Target) -> bool:
    """Other cases' objects have names that this one cannot know, so only a list could show them."""
    if (target.resource, target.subresource) == ("nodes", "proxy"):
        return False  # the kubelet tells of every pod
    if target.namespace or target.name or method not in READS or target.resource in claim.crds:
        return True
    return not claim.neighbours_crds if target.resource == CRDS else target.resource in _UNCHANGING


def _reach_beyond_namespace(claim: Claim, target: Target, content: Any) -> str | None:
    """Why a write in the case's own namespace could touch the rest of the cluster."""
    makes_pods = target.resource in _POD_MAKERS
    if makes_pods and claim.neighbours_nodes and not _stays_at_no_replicas(target, content):
        return f"it writes {target}, whose pods would meet other cases' nodes"
    shared_fields: tuple[str, ...] = ()
    if target.resource == "services":
        shared_fields = _CLUSTER_WIDE_ADDRESSES + (_ROUTED_ADDRESSES if claim.kubelet else ())
    elif makes_pods and claim.kubelet:
        shared_fields = _NODE_WIDE_FIELDS + _NODE_CAPACITY
    if not shared_fields or target.subresource in ("exec", "attach", "portforward", "eviction"):
        return None
    if content is None:
        return f"it writes {target} in a form that we cannot read"
    for key, value in bodies.fields(content):
        if key in shared_fields and value and value not in ("None", ["None"]):
            return f"it sets {key} in {target}, which the whole cluster shares"
    return None


def _stays_at_no_replicas(target: Target, content: Any) -> bool:
    """Whether it is a workload with no replicas, or a patch that leaves the replicas of such a workload alone."""
    if target.resource not in _REPLICATED or content is None:
        return False
    counts = [value for key, value in bodies.fields(content) if key == "replicas"]
    is_patch = target.name and "kind" not in content and "spec" not in dict(bodies.fields(content))
    return bool(counts or is_patch) and all(count == 0 for count in counts)


def _is_own_cluster_object(claim: Claim, method: str, target: Target, content: Any) -> bool:
    if target.resource in claim.crds:
        return True
    manifest = content if isinstance(content, dict) and isinstance(content.get("metadata"), dict) else None
    name = target.name or (manifest and manifest["metadata"].get("name"))
    if target.resource == CRDS:
        return name in claim.crds
    is_harmless = _HARMLESS_WHEN_OWN.get(target.resource)
    if not is_harmless or not claim.owns(name):
        return False
    if target.name and (method == "DELETE" or target.resource in ("namespaces", "nodes")):
        return True
    whole = manifest is not None and "kind" in manifest  # what a patch would make of the object is not known
    try:
        return whole and is_harmless(claim, manifest or {})
    except (KeyError, TypeError, AttributeError):  # it is malformed
        return False


def _is_plain_role(claim: Claim, role: Object) -> bool:
    return not role["metadata"].get("labels")  # by a label, it could join a role that others use


def _binds_own_users(claim: Claim, binding: Object) -> bool:
    subjects = binding.get("subjects") or []
    if claim.kubelet and any(each["kind"] != "User" for each in subjects):
        return False  # a pod could use those rights unseen
    return all(claim.owns(each["name"]) or claim.owns(each.get("namespace")) for each in subjects)


def _is_reserved_volume(claim: Claim, volume: Object) -> bool:
    spec = volume["spec"]
    return claim.owns(spec.get("storageClassName")) or claim.owns(spec.get("claimRef", {}).get("namespace"))


def _is_no_default(claim: Claim, a_class: Object) -> bool:
    return not a_class["metadata"].get("annotations") and not a_class.get("globalDefault")


# Cluster-scoped kinds that are harmless under a name of the case's own, if they pass the test.
_HARMLESS_WHEN_OWN: dict[str, Callable[[Claim, Object], bool]] = {
    "namespaces": lambda claim, namespace: True,
    "nodes": lambda claim, node: False,  # it may only change those that we simulate for it
    "persistentvolumes": _is_reserved_volume,
    "clusterroles.rbac.authorization.k8s.io": _is_plain_role,
    "clusterrolebindings.rbac.authorization.k8s.io": _binds_own_users,
    "storageclasses.storage.k8s.io": _is_no_default,
    "priorityclasses.scheduling.k8s.io": _is_no_default,
}
