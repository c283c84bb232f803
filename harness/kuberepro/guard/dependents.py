"""Plans a clean-up on someone else's cluster so that no deletion cascades to an object of theirs.

We never give their objects an owner. But a controller can adopt one, and they can add an owner reference themselves.
"""

from collections.abc import Collection, Sequence

from kuberepro.kube import inventory
from kuberepro.kube.api import Api
from kuberepro.kube.discovery import Discovery
from kuberepro.kube.tracker import Created


def plan(
    api: Api, discovery: Discovery, objects: Sequence[Created], lent: Collection[str]
) -> list[tuple[Created, str]]:
    """What to delete, each with its propagation policy. `lent` has the UIDs of what the lent namespace held before."""
    # Anything in the cluster could depend on a cluster-scoped object, and orphaning spares us the search. But only
    # a garbage collector that knows the kind can orphan, so for a custom kind we search after all.
    orphaned = [each for each in objects if not _namespace_of(each) and not _is_custom(each)]
    rest = [each for each in objects if each not in orphaned]
    steps = [(each, "Orphan") for each in orphaned]
    if not rest:
        return steps
    namespaces = {_namespace_of(each) for each in rest}
    everything = inventory.take(api, discovery, namespaces.pop() if len(namespaces) == 1 else None, metadata_only=True)
    homes = {each.object["metadata"]["name"] for each in orphaned if each.object["kind"] == "Namespace"}
    homes |= {namespace for each in rest if (namespace := _namespace_of(each))}
    family, owners_of_theirs = list(rest), set()
    for owner in family:  # it grows as dependents are found
        for resource, item in everything.objects:
            metadata = item["metadata"]
            is_dependent = any(each["uid"] == owner.uid for each in metadata.get("ownerReferences") or [])
            if not is_dependent or any(each.uid == metadata["uid"] for each in (*family, *orphaned)):
                continue
            if metadata["uid"] in lent or metadata.get("namespace") not in homes:
                owners_of_theirs.add(owner.uid)
            else:
                path = resource.path(metadata.get("namespace"), metadata["name"])
                family.append(Created(path, metadata["uid"], item | {"kind": resource.kind}))
    if owners_of_theirs or not everything.complete:
        return [*((each, "Orphan") for each in family), *steps]
    return [*((each, "Background" if _is_custom(each) else "Foreground") for each in rest), *steps]


def _namespace_of(created: Created) -> str | None:
    namespace: str | None = created.object["metadata"].get("namespace")
    return namespace


def _is_custom(created: Created) -> bool:
    group = created.path.split("/")[2]
    return "." in group and not group.endswith(".k8s.io")
