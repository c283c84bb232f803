"""Facts about a report's objects that their steps depend on."""

import re
from collections import Counter
from collections.abc import Iterable

from kuberepro.drafting.findings import Found, Manifest
from kuberepro.scenario import manifests

Identity = tuple[str, str, str]

_BUILT_IN = re.compile(r"(\w+|rbac\.authorization|\w+\.apiserver)\.k8s\.io")


def identity(manifest: Manifest) -> Identity:
    return Found(0, manifest).group, manifest["kind"], manifests.name_of(manifest)


def identities(objects: Iterable[Manifest]) -> frozenset[Identity]:
    return frozenset(map(identity, objects))


def with_revisions(objects: list[Found]) -> set[Identity]:
    """The objects that are shown more than once. One with no namespace is taken to be in that of the other."""
    counts = Counter(identity(each.manifest) for each in objects if each.name)
    namespaces: dict[Identity, set[str]] = {}
    for each in (each for each in objects if each.namespace):
        namespaces.setdefault(identity(each.manifest), set()).add(each.namespace)
    return {key for key, count in counts.items() if count > max(len(namespaces.get(key, ())), 1)}


def is_template(found: Found) -> bool:
    """Whether it is an OpenShift Template, which old releases had in the core group."""
    return found.kind == "Template" and found.group in ("", "template.openshift.io")


def word_for(kind: str) -> str:
    """The kind as a part of a step's id or a file's name."""
    return re.sub("^[^a-z]+|[^a-z0-9]", "", kind.lower())[:60] or "object"


def file_stem(manifest: Manifest) -> str:
    name = re.sub("[^a-z0-9]+", "-", manifests.name_of(manifest).lower())[:60].strip("-")
    return "-".join(filter(None, [word_for(manifest["kind"]), name]))


def foreign_apis(objects: list[Manifest]) -> list[str]:
    """The API groups that neither Kubernetes nor one of the objects defines."""
    found = [Found(0, each) for each in objects]
    defined = {each.name.partition(".")[2] for each in found if each.kind == "CustomResourceDefinition"}
    groups = dict.fromkeys(each.group for each in found)
    return [group for group in groups if "." in group and not _BUILT_IN.fullmatch(group) and group not in defined]
