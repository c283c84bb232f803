"""Finds the user's objects that a new cluster-scoped object would act on, because they already name or select it."""

from collections.abc import Iterator

from kuberepro.guard import safe_kinds
from kuberepro.kube import bodies, inventory
from kuberepro.kube.api import Api, Object
from kuberepro.kube.discovery import Discovery, NoSuchKind
from kuberepro.kube.tracker import Tracker


class Waiting:
    def __init__(self, api: Api, discovery: Discovery, tracker: Tracker) -> None:
        self._api = api
        self._discovery = discovery
        self._tracker = tracker

    def objects_that_would_take(self, resource: str, stored: Object, own_name: str) -> Iterator[str]:
        """Describes each, beginning with the new object's field. No older object can know `own_name`."""
        name = stored["metadata"]["name"]
        for kind in safe_kinds.section("named_by").get(resource, []) if own_name not in name else ():
            theirs = self._theirs(kind)
            if theirs is None:
                yield f"name cannot be compared with those that the cluster's {kind} refer to"
            for item in theirs or []:
                if name in references(item):
                    yield f"name is one that {kind}/{item['metadata']['name']} refers to"
        if stored["kind"] == "ClusterRole":
            yield from self._aggregating(stored["metadata"].get("labels") or {})
        if stored["kind"] == "CustomResourceDefinition":
            yield from self._owned_by_kind(stored["spec"]["group"], stored["spec"]["names"]["kind"])

    def _theirs(self, kind: str) -> list[Object] | None:
        """None if they cannot be listed."""
        try:
            response = self._api.read(self._discovery.named(kind).path())
        except NoSuchKind:
            return []
        return list(filter(self._is_theirs, response.object.get("items") or [])) if response.ok else None

    def _is_theirs(self, item: Object) -> bool:
        inside = self._tracker.made_namespace(item["metadata"].get("namespace", ""))
        return not inside and not self._tracker.is_ours(item, depth=0)

    def _aggregating(self, labels: dict[str, str]) -> Iterator[str]:
        roles = self._theirs("clusterroles")
        if roles is None:
            yield "labels cannot be compared with those that the cluster's aggregated roles select"
        for role in roles or []:
            selectors = role.get("aggregationRule", {}).get("clusterRoleSelectors") or []
            if any(each.get("matchLabels", {}).items() <= labels.items() for each in selectors):
                yield f"labels may add its rules to clusterroles/{role['metadata']['name']}"

    def _owned_by_kind(self, group: str, kind: str) -> Iterator[str]:
        """Once the garbage collector knows the kind, it deletes what has a missing owner of that kind."""
        everything = inventory.take(self._api, self._discovery, None, metadata_only=True)
        if not everything.complete:
            yield "kind cannot be compared with the owners of the cluster's objects, as some cannot be listed"
        for resource, item in everything.objects:
            for owner in item["metadata"].get("ownerReferences") or []:
                if (owner["apiVersion"].partition("/")[0], owner["kind"]) == (group, kind) and self._is_theirs(item):
                    yield f"kind is that of an owner of {resource.plural}/{item['metadata']['name']}"


def references(item: Object) -> set[str]:
    """The values of its fields such as `name`, `secretName` and `namespace`, apart from those of its own metadata."""
    rest = item | {"metadata": item["metadata"].get("annotations")}
    fields = ((key.lower(), value) for key, value in bodies.fields(rest) if isinstance(value, str))
    return {value for key, value in fields if key.endswith(("name", "namespace"))}
