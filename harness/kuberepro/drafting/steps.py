"""The steps that send a report's objects, and the namespace that they have in it."""

import re
from collections import Counter
from dataclasses import dataclass

from kuberepro.drafting.findings import Found, Manifest, Note
from kuberepro.scenario.expressions import inert, reserved

_NAMESPACE = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
_BUILT_IN = re.compile(r"(\w+|rbac\.authorization|\w+\.apiserver)\.k8s\.io")
_ALWAYS_THERE = ("default", "kube-system", "kube-public", "kube-node-lease")
_SENT_FIRST = ("Namespace", "CustomResourceDefinition")


@dataclass(frozen=True)
class Send:
    id: str
    action: str
    file: str
    manifest: Manifest


@dataclass(frozen=True)
class Steps:
    namespace: str | None
    apis: list[str]  # those that neither Kubernetes nor the report defines
    sends: list[Send]
    notes: list[Note]


def plan(objects: list[Found]) -> Steps:
    defined = [each.name for each in objects if each.kind == "Namespace"]
    used = Counter(each.namespace for each in objects if _NAMESPACE.fullmatch(each.namespace))
    namespace = next((name for name, _ in used.most_common()), None) or next(
        filter(_NAMESPACE.fullmatch, defined), None
    )
    there = {namespace, *defined, *_ALWAYS_THERE}
    first_use = {each.namespace: each.line for each in reversed(objects)}
    added = [
        Found(first_use[name], {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        for name in used
        if name not in there
    ]
    notes = [Note(each.line, f"added {each.label}, which the report uses and does not create") for each in added]

    # A later revision keeps its place, since what comes between may be the point.
    firsts = {_identity(each, namespace): each for each in reversed(added + objects)}
    ordered = sorted(
        added + objects, key=lambda each: not (each.kind in _SENT_FIRST and firsts[_identity(each, namespace)] is each)
    )
    revisions = Counter(_identity(each, namespace) for each in objects if each.name)
    kinds = Counter(_word(each.kind) for each in ordered)
    ids: Counter[str] = Counter()
    files: Counter[str] = Counter()
    sends = []
    for each in ordered:
        word = _word(each.kind)
        stem = "-".join(filter(None, [word, re.sub("[^a-z0-9]+", "-", each.name.lower())[:60].strip("-")]))
        ids[word] += 1
        files[stem] += 1
        manifest = inert(each.manifest)
        if manifest != each.manifest:
            notes.append(Note(each.line, f"wrote a (( ... )) value in {each.label} as a constant, so it stays text"))
        sends.append(
            Send(
                id=f"{word}_{ids[word]}" if kinds[word] > 1 or reserved(word) else word,
                action="apply" if revisions[_identity(each, namespace)] > 1 else "create",
                file=f"{stem}.yaml" if files[stem] == 1 and stem != "scenario" else f"{stem}.{files[stem]}.yaml",
                manifest=manifest,
            )
        )
    return Steps(namespace, _foreign_apis(objects), sends, notes)


def _word(kind: str) -> str:
    return re.sub("^[^a-z]+|_", "", kind.lower())[:60] or "object"


def _identity(found: Found, namespace: str | None) -> tuple[str, str, str, str]:
    return found.group, found.kind, found.name, found.namespace or namespace or ""


def _foreign_apis(objects: list[Found]) -> list[str]:
    defined = {each.name.partition(".")[2] for each in objects if each.kind == "CustomResourceDefinition"}
    groups = dict.fromkeys(each.group for each in objects)
    return [group for group in groups if "." in group and not _BUILT_IN.fullmatch(group) and group not in defined]
