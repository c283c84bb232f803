"""Makes the controller manager know a cluster's new custom kinds.

By itself it learns a kind only 30 to 41 s after it is served. Until then deletions do not cascade, quotas do not count
the kind, and autoscalers cannot find it. One that has just started knows every kind, so it is restarted where we can.
"""

import threading
from collections.abc import Callable, Collection

from kuberepro.backends import probes
from kuberepro.backends.cluster import Cluster
from kuberepro.kube.api import METADATA_ONLY, ApiError, Object
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.crds import is_established
from kuberepro.kube.discovery import defined_by

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

_PLAIN_DATA = (
    "configmaps",
    "secrets",
    "serviceaccounts",
    "namespaces",
    "resourcequotas",
    "limitranges",
    "podtemplates",
)


def survives_restart(resource: str) -> bool:
    """Whether the controller manager remembers nothing about objects of this resource that a restart would change."""
    group = resource.partition(".")[2]
    is_custom = "." in group and not group.endswith(".k8s.io")
    return is_custom or resource in _PLAIN_DATA or group in ("rbac.authorization.k8s.io", "apiextensions.k8s.io")


class CustomKinds:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._lock = threading.Lock()
        self._known = set(self._list())  # UIDs

    def unknown(self, among: Collection[str] | None = None) -> list[Object]:
        """The CRDs that are served and that the controller manager may not know: all, or those of these names."""
        if among is not None and not among:
            return []
        names = [name for uid, name in self._list().items() if uid not in self._known and (not among or name in among)]
        found = (self._cluster.api.get(f"{_CRDS}/{name}") for name in names)
        return [crd for crd in found if crd and defined_by(crd) and is_established(crd)]

    def make_known(
        self, crds: list[Object], namespace: str, check_alive: Callable[[], None], *, may_restart: bool
    ) -> None:
        """Returns once the controller manager has shown that it knows these CRDs' kinds."""
        cluster = self._cluster
        with self._lock:
            crds = [crd for crd in crds if crd["metadata"]["uid"] not in self._known]
            if crds and may_restart and Capability.RESTART_CONTROLLERS in cluster.capabilities:
                cluster.restart_controllers()
            place = "kube-system" if cluster.ours else namespace
            for resource in (defined_by(crd)[0] for crd in crds if not cluster.custom_controllers):
                probes.wait_for_garbage_collector(cluster.api, place, resource, check_alive)
                if resource.namespaced:
                    probes.wait_for_quota_controller(cluster.api, place, resource, check_alive)
            self._known |= {crd["metadata"]["uid"] for crd in crds}

    def _list(self) -> dict[str, str]:
        """The name of each CRD by its UID. Whoever may not list them can hardly create them."""
        response = self._cluster.api.read(_CRDS, headers=METADATA_ONLY)
        if not response.ok and not response.refused:
            raise ApiError(f"GET {_CRDS}", response)
        found = (each["metadata"] for each in response.object.get("items") or [])
        return {each["uid"]: each["name"] for each in found if "deletionTimestamp" not in each}
