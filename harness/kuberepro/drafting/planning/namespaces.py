"""Which of a report's namespaces becomes the case's own, and which others have to be made."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from kuberepro.drafting.findings import Found, Note
from kuberepro.drafting.planning import inputs
from kuberepro.drafting.planning.calls import KUBECTL_LIKE, Call
from kuberepro.drafting.planning.replay import Replay, Replayed

_VALID = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
_NAMESPACE_FIELD = re.compile(r"""(?m)^ {0,4}"?namespace"?(?:: "?| += ")([\w.-]+)"?,?$""")
_ALWAYS_THERE = ("default", "kube-system", "kube-public", "kube-node-lease")


@dataclass(frozen=True)
class Namespaces:
    alias: str | None  # the name that stands for the case's namespace
    added: list[Found]
    works_in: str | None  # the namespace that commands must use by default, if it is not the case's
    notes: list[Note]


def created_by(call: Call) -> str | None:
    makes_one = call.verb in (("create", "ns"), ("create", "namespace"), ("new-project",))
    return call.positional[0].value if makes_one and call.writes else None


def reads_manifests(call: Call) -> bool:
    """Whether the call's files are plain manifests, which can be handed to it with another namespace."""
    return call.tool in KUBECTL_LIKE and bool(call.flagged("-f", "--filename")) and not inputs.tree_argument(call)


def mentions(tree: Any, name: str) -> bool:
    """Whether some `namespace` field has this value."""
    if isinstance(tree, dict):
        return tree.get("namespace") == name or any(mentions(each, name) for each in tree.values())
    return isinstance(tree, list) and any(mentions(each, name) for each in tree)


def plan(replay: Replay) -> Namespaces:
    online = [each for each in replay.calls if each.call.needs_namespace or each.call.verb == ("process",)]
    objects = list(replay.objects)
    uses = [(each.line, each.namespace) for each in objects]
    for each in online:
        call = each.call
        uses += [(call.line, flag.value or "") for flag in call.flagged("-n", "--namespace")]
        for file in replay.files_of(each):
            objects += [Found(file.line, manifest) for manifest in inputs.manifests_in(file)]
            uses += [(file.line, name) for name in re.findall(_NAMESPACE_FIELD, file.text)]
    uses = [(line, name) for line, name in sorted(uses) if name]
    defined = [each.name for each in objects if each.kind == "Namespace"]
    defined += filter(None, (created_by(each.call) for each in online))
    mapped = [name for name in defined if not online]  # a command's file stays as it is, unless there is a need
    first_use = {name: line for line, name in reversed(uses)}
    notes = [
        Note(
            line, f"did not map the namespace {name:.70}, as Kubernetes allows only lower-case letters, digits and '-'"
        )
        for name, line in first_use.items()
        if not _VALID.fullmatch(name)
    ]
    counts = Counter(name for _, name in uses if _VALID.fullmatch(name))
    alias = next((name for name, _ in counts.most_common()), None) or next(filter(_VALID.fullmatch, mapped), None)
    alias = "default" if online and "default" in counts else alias
    works_in = None
    if alias and (fixed := next((each for each in online if _has_it_built_in(replay, each, alias)), None)):
        reason = "as this command has the name in a place where it cannot be replaced"
        notes.append(Note(fixed.call.line, f"did not map the namespace {alias}, {reason}"))
        projects = [created_by(each.call) for each in online if each.call.verb == ("new-project",)]
        alias, works_in = None, alias if alias in ("default", *projects) else None
    there = {alias, *defined, *_ALWAYS_THERE}
    there |= {
        flag.value
        for each in online
        if each.call.flagged("--create-namespace")
        for flag in each.call.flagged("-n", "--namespace")
    }
    added = [
        Found(first_use[name], {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        for name in counts
        if name not in there
    ]
    notes += [Note(each.line, f"added {each.label}, which the report uses and does not create") for each in added]
    return Namespaces(alias, added, works_in, notes)


def _has_it_built_in(replay: Replay, replayed: Replayed, name: str) -> bool:
    call, word = replayed.call, re.escape(name)
    files = replay.files_of(replayed)
    in_files = any(re.search(rf"""(?i)namespace\W{{1,5}}{word}(?![\w-])""", each.text) for each in files)
    if call.verb == ("process",):
        return False
    if in_files and not (reads_manifests(call) and all(map(inputs.manifests_in, files))):
        return True
    others = [each.value or "" for each in call.arguments if each.flag not in ("-n", "--namespace")]
    names_it = re.search(
        rf"(?<![\w-])(?:(?:ns|namespaces?|projects?)\W{{1,3}}{word}(?![\w-])|{word}:\w)", " ".join(others)
    )
    return bool(names_it) and not created_by(call)
