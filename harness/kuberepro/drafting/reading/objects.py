"""Decides which pieces are objects that the reporter sent to the cluster, and says why the others are not."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles
from kuberepro.base.redaction import LAST_APPLIED
from kuberepro.drafting.findings import Found, Note, Piece, Reason
from kuberepro.scenario import manifests

_SERVER_MARKS = ("uid", "resourceVersion", "creationTimestamp", "managedFields", "selfLink")
_SERVER_FIELDS = (*_SERVER_MARKS, "generation", "deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences")
_READ_COMMAND = re.compile(r"\b(?:kubectl|oc|k)\b.*\bget\b.*(?:-o|--output)[ =]?(?:yaml|json)\b(?!.*(?:>|apply|[.;] ))")
_NOT_FOR_A_CLUSTER = {
    r"v1 Status": "it is a reply from the server",
    r"v1 Config": "it is a kubeconfig",
    r"kind\.(x-k8s|sigs\.k8s)\.io/.*": "it configures kind, and is not sent to a cluster",
    r"((\w+\.)?config\.k8s\.io|kubeadm\.k8s\.io|k3d\.io|eksctl\.io|skaffold|client\.authentication\.k8s\.io)/.*|"
    r"audit\.k8s\.io/\S+ Policy": "it is a configuration file, and is not sent to a cluster",
    r"(audit|admission|meta)\.k8s\.io/.*": "it is written by the server",
}
_NEEDS_SPEC = ("Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "DeploymentConfig")
_BY_PRODUCTS = ("Event", "Node", "Endpoints", "EndpointSlice")
_KIND = re.compile(r"""(?m)(?:^kind|"kind"): ?["']?([A-Z]\w{0,62})""")


class ChosenObjects:
    def __init__(self, pieces: list[Piece]) -> None:
        self.objects: list[Found] = []
        self.repairs: list[Note] = []
        self.left_out: list[Note] = []
        self.trees: list[Any] = []  # all that parsed, used or not: any of it may hold a secret
        candidates = [each for piece in sorted(pieces, key=lambda each: each.line) for each in self._read(piece)]
        self._choose(candidates)

    def _read(self, piece: Piece) -> Iterator[tuple[Found, Piece]]:
        trees, problem = _parse(piece)
        self.trees += trees
        if reason := piece.flaw or problem:
            kind = _KIND.search(piece.text)
            self.left_out.append(Note(piece.line, f"{kind[1] if kind else 'YAML or JSON'}: {reason}"))
            return
        items = list(manifests.unwrap([_with_item_kinds(tree) for tree in trees]))
        if not items:
            self.left_out.append(Note(piece.line, "List: it is empty"))
        for item in items:
            line = piece.line + documents.line_of(item, ()) - 1
            if unfit := _unfit(item):
                self.left_out.append(Note(line, unfit))
            else:
                yield Found(line, item), piece

    def _choose(self, candidates: list[tuple[Found, Piece]]) -> None:
        sent = [found for found, piece in candidates if not _from_server(found, piece)]
        shown: dict[tuple[str, str], set[str]] = {}
        for found in sent:
            shown.setdefault((found.kind, found.name or _stem(found)), set()).add(found.namespace)
        has_better = bool(sent) or not all(_is_by_product(found) for found, _ in candidates)
        seen: dict[str, int] = {}
        met: set[tuple[str, str, str]] = set()
        for found, piece in candidates:
            identity = found.kind, found.name, found.namespace
            reason = None
            if _from_server(found, piece):
                spaces = shown.get((found.kind, found.name)) or shown.get((found.kind, _stem(found))) or set()
                if spaces and (not found.namespace or spaces & {"", found.namespace}):
                    reason = "it is the server's copy of an object that the report shows"
                elif has_better and _is_by_product(found):
                    reason = "the cluster made it, not the reporter"
                else:
                    shown.setdefault((found.kind, found.name), set()).add(found.namespace)
                    self._strip(found)
            elif identity in met and found.manifest.get("status") and "<<" not in piece.introduction:
                reason = "it has a status, so it is the server's copy of an object that the report shows"
            content = json.dumps(found.manifest, sort_keys=True)
            if not reason and content in seen:
                reason = f"it repeats line {seen[content]}"
            if reason:
                self.left_out.append(Note(found.line, f"{found.label}: {reason}"))
                continue
            seen[content] = found.line
            met.add(identity)
            self.objects.append(found)
            self.repairs += [Note(line, repair) for repair, line in piece.repairs.items()]

    def _strip(self, found: Found) -> None:
        metadata = found.metadata
        dropped = [key for key in ("status",) if key in found.manifest] + [k for k in _SERVER_FIELDS if k in metadata]
        found.manifest.pop("status", None)
        for key in _SERVER_FIELDS:
            metadata.pop(key, None)
        if isinstance(annotations := metadata.get("annotations"), dict) and annotations.pop(LAST_APPLIED, None):
            dropped.append("the last-applied annotation")
            if not annotations:
                del metadata["annotations"]
        if dropped:
            self.repairs.append(Note(found.line, f"{found.label} is server output: dropped {', '.join(dropped)}"))


def _parse(piece: Piece) -> tuple[list[Any], str | None]:
    try:
        trees = documents.parse(piece.text.encode(), Path("report"))
    except BadFiles as error:
        problem = error.problems[0]
        message = re.sub(r"(?<=on line )\d+", lambda line: str(piece.line + int(line[0]) - 1), problem.message)
        return [], f"line {piece.line + problem.line - 1}: {message}"
    if expands_too_much(piece.text, trees):
        return [], "its aliases expand to more than 20 times its size"
    return trees, None


def _with_item_kinds(tree: Any) -> Any:
    """The server leaves the kind out of the items of a PodList."""
    if (
        isinstance(tree, dict)
        and isinstance(tree.get("items"), list)
        and re.fullmatch(r"\w+List", str(tree.get("kind")))
    ):
        for item in filter(lambda item: isinstance(item, dict), tree["items"]):
            item.setdefault("apiVersion", tree.get("apiVersion"))
            item.setdefault("kind", tree["kind"].removesuffix("List"))
    return tree


def expands_too_much(text: str, trees: list[Any]) -> bool:
    """Whether the aliases in the text make it more than 20 times as large."""
    budget = 20 * len(text) + 10_000
    waiting: list[Any] = [trees] if "*" in text else []
    while waiting and budget >= 0:
        value = waiting.pop()
        budget -= 1 + (len(value) if isinstance(value, str | list | dict) else 0)
        waiting += [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    return budget < 0


def _unfit(item: Any) -> str | None:
    """What the item is, and why it cannot be sent."""
    if not isinstance(item, dict) or not isinstance(kind := item.get("kind"), str):
        if isinstance(item, dict) and item.get("apiVersion") in ("v1", "v2") and "name" in item:
            return "Chart.yaml: it describes a chart, and is not sent to a cluster"
        return f"YAML or JSON: {Reason.FRAGMENT}"
    for pattern, reason in _NOT_FOR_A_CLUSTER.items():
        if re.fullmatch(pattern, f"{item.get('apiVersion')} {kind}"):
            return f"{kind}: {reason}"
    if "metadata" in item and item["metadata"] is None and "name" in item:
        return f"{kind}: {Reason.FLATTENED}"
    if flaw := manifests.flaw(item):
        return f"{kind}: {flaw}"
    found = Found(0, item)
    if not re.fullmatch(r"([\w.-]+/)?\w+ \w+", f"{item['apiVersion']} {kind}", re.ASCII):
        return "YAML or JSON: its apiVersion or kind is not one that Kubernetes could have"
    if "{{" in found.name + found.namespace:
        return f"{kind}: {Reason.TEMPLATE}"
    named = found.name or found.metadata.get("generateName") or kind.endswith("Review")
    if not named or (kind in _NEEDS_SPEC and not item.get("spec")):
        return f"{found.label}: {Reason.FRAGMENT}"
    return None


def _from_server(found: Found, piece: Piece) -> bool:
    if "<<" in piece.introduction:  # a heredoc is what was sent, whatever it holds
        return False
    return any(map(found.metadata.get, _SERVER_MARKS)) or bool(_READ_COMMAND.search(piece.introduction))


def _is_by_product(found: Found) -> bool:
    return found.kind in _BY_PRODUCTS or bool(found.metadata.get("ownerReferences"))


def _stem(found: Found) -> str:
    return f"{found.metadata.get('generateName')}*"
