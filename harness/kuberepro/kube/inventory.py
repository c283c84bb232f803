"""Every object in a namespace or in a whole cluster."""

from dataclasses import dataclass, field

from kuberepro.kube.api import METADATA_ONLY, Api, Object
from kuberepro.kube.discovery import Discovery, Resource

IN_EVERY_NAMESPACE = ("default", "kube-root-ca.crt")

_CANNOT_BE_LISTED = (404, 405)


@dataclass
class Inventory:
    objects: list[tuple[Resource, Object]] = field(default_factory=list)
    complete: bool = True  # no kind was hidden by a refusal or an outage


def take(api: Api, discovery: Discovery, namespace: str | None, *, metadata_only: bool) -> Inventory:
    """Lists each kind in the namespace, or with None everywhere. The data of Secrets is never read."""
    found = Inventory()
    for resource in discovery.everything():
        if (namespace and not resource.namespaced) or (metadata_only and resource.plural == "events"):
            continue
        headers = METADATA_ONLY if metadata_only or resource.plural in ("secrets", "configmaps") else None
        response = api.read(resource.path(namespace), headers=headers)
        found.complete &= response.ok or response.code in _CANNOT_BE_LISTED
        items = response.object.get("items") or []
        found.objects += [(resource, item) for item in items if "uid" in item.get("metadata", {})]
    found.complete &= not discovery.down
    return found
