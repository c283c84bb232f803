"""Puts the files of a Helm chart in their places, and checks that it reads nothing else."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from kuberepro.drafting import output
from kuberepro.drafting.findings import Note, ShownFile
from kuberepro.drafting.planning.calls import Argument, Call, NotLive
from kuberepro.drafting.planning.folder import Folder, inside, why_not_written
from kuberepro.drafting.reading.file_texts import trees_of

CHART = "Chart.yaml"

_OF_A_CHART = re.compile(r"Chart\.yaml|values\.yaml|values\.schema\.json|\.helmignore|(?:templates|crds|charts)/.*")
_TAKES_A_CHART = ("install", "upgrade", "template", "lint", "package", "show", "dep", "dependency")
_REFERRING_KEYS = ("$schema", "$ref", "$dynamicRef", "$recursiveRef")
_INNER_REFERENCE = re.compile(r"(?:#|urn:).*|https?://json-schema\.org/(?:draft[\d/-]+/)?schema#?")
_TEMPLATE_NAME = re.compile(r"[\w.-]+\.tpl|NOTES\.txt")


def chart_argument(call: Call) -> Argument | None:
    """The argument that names the call's chart. One is added where Helm would assume the current folder."""
    if call.tool != "helm" or call.verb[0] not in _TAKES_A_CHART or call.wants_help:
        return None
    if not call.positional:
        call.arguments.insert(0, Argument("", "."))
    return call.positional[-1]


def is_template(file: ShownFile) -> bool:
    return "{{" in file.text and bool(
        re.search(r"\.(?:Values|Release|Chart|Capabilities|Files)\b|\{\{-|\{\{ ?[a-z$]", file.text)
    )


def _description(file: ShownFile) -> dict[str, Any] | None:
    """The content, if the file is a Chart.yaml."""
    tree = next(iter(trees_of(file.text)), None)
    return tree if isinstance(tree, dict) and "kind" not in tree and {"name", "version"} <= tree.keys() else None


def arrange(folder: Folder, calls: list[Call], notes: list[Note], *, is_about_helm: bool) -> str | None:
    """Gathers the chart that the report shows in pieces. Gives its folder, or None if there is no chart."""
    made = [inside(each.folder, each.positional[0].value or "") for each in calls if _creates(each)]
    made = [each for each in made if each and "." not in each and not why_not_written(f"{each}/{CHART}")]
    named = [inside(each.folder, chart.value or "") for each in calls if (chart := chart_argument(each))]
    passed = {each.value for call in calls if call.tool == "helm" for each in call.arguments if each.is_path}
    whole = [
        re.split(r"/(?:templates/|Chart\.yaml$)", path)[0]
        for path in folder.versions
        if re.search(r"/(?:templates/|Chart\.yaml$)", path) and not _OF_A_CHART.fullmatch(path)
    ]
    first_versions = [versions[0] for versions in folder.versions.values()]
    has_pieces = any(_OF_A_CHART.fullmatch(path) and path != "values.yaml" for path in folder.versions) or any(
        is_template(each) or _description(each) for each in (*folder.unnamed, *first_versions)
    )
    plain = [each for each in folder.unnamed if "kind:" in each.text and "kind: Kustomization" not in each.text]
    is_local = (named or is_about_helm) and not any("/" in (each or "") for each in named)
    if not (made or whole or has_pieces or (plain and is_local)):
        return None
    fitting = (each for each in named if each and each != "." and not why_not_written(f"{each}/{CHART}"))
    top = next(filter(None, made), None) or min(whole, key=len, default=None)
    top = top or ("." if "." in named else next(fitting, "chart"))

    def place(path: str) -> str:
        return posixpath.normpath(f"{top}/{path}")

    for path in [each for each in folder.versions if top == "." or not each.startswith(f"{top}/")]:
        if _OF_A_CHART.fullmatch(path) and path not in passed:
            folder.move(path, place(path))
        elif "/" not in path and (is_template(folder.versions[path][0]) or _TEMPLATE_NAME.fullmatch(path)):
            folder.move(path, place(f"templates/{path}"))
    places = _place_descriptions(folder, top, notes, is_made=top in made)
    wanted = [each.value or "" for call in calls for each in call.flagged("-s", "--show-only")]
    templates = [each for each in folder.unnamed if is_template(each)]
    if not templates and not any("templates/" in path for path in folder.below(top)):
        templates = plain
    values = [each for each in folder.unnamed if each not in templates and "values" in each.introduction.lower()]
    for number, file in enumerate(templates + (values if not passed else []), 1):
        mentioned = [name for name in places if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", file.introduction)]
        name = wanted.pop(0) if wanted and file in templates else f"templates/template-{number}.yaml"
        target = inside(places[mentioned[0]] if mentioned else top, name if file in templates else "values.yaml")
        if target and not why_not_written(target):
            folder.add(target, file)
            notes.append(Note(file.line, f"took this block for {target}"))
    return top


def _creates(call: Call) -> bool:
    return call.tool == "helm" and call.verb == ("create",) and not call.wants_help


def _place_descriptions(folder: Folder, top: str, notes: list[Note], *, is_made: bool) -> dict[str, str]:
    """Places each Chart.yaml below the chart that depends on it, and adds those that are missing.

    Gives the folders of the charts by name.
    """
    unnamed = {str(tree["name"]): file for file in folder.unnamed if (tree := _description(file))}
    needed = {str(each.get("name")) for file in unnamed.values() for each in _dependencies(file)}
    waiting = [(next((name for name in unnamed if name not in needed), ""), top, "0.1.0")]
    places: dict[str, str] = {}
    while waiting and len(places) < 20:
        name, place, version = waiting.pop()
        path = posixpath.normpath(f"{place}/{CHART}")
        if name in places or why_not_written(path):
            continue
        places[name] = place
        if name in unnamed:
            folder.add(path, unnamed[name])
        elif not folder.has(path) and not (is_made and place == top):
            text = output.dump({"apiVersion": "v2", "name": name or "chart", "version": version})
            folder.add(path, ShownFile(0, 0, text))
            notes.append(Note(1, f"added {path}, which the report does not show"))
        for each in _dependencies(folder.versions[path][0]) if folder.has(path) else ():
            if not each.get("repository"):
                exact = re.fullmatch(r"\d+\.\d+\.\d+", str(each.get("version")))
                waiting.append(
                    (str(each.get("name")), f"{place}/charts/{each.get('name')}", exact[0] if exact else "0.1.0")
                )
    return {name: place for name, place in places.items() if name}


def _dependencies(file: ShownFile) -> list[dict[str, Any]]:
    trees = [tree for tree in trees_of(file.text) if isinstance(tree, dict)]
    lists = [value for tree in trees for key, value in tree.items() if str(key).lower() == "dependencies"]
    return [each for value in lists if isinstance(value, list) for each in value if isinstance(each, dict)]


def files_read(folder: Folder, call: Call, place: str) -> list[str]:
    """The files of the chart, and of those that it depends on. Raises NotLive if Helm would fetch anything."""
    fetches = call.verb[0].startswith("dep") or bool(call.flagged("--dependency-update"))
    read = folder.below(place)
    for path in read:  # the list grows
        file, name = folder.at(path, call.line), posixpath.basename(path)
        if "getHostByName" in file.text:
            raise NotLive(f"{path} looks up a host")
        if name in (CHART, "requirements.yaml", "values.schema.json") and not trees_of(file.text):
            raise NotLive(f"{path} cannot be read, so what it refers to is not known")
        if name == "values.schema.json" and (reference := next(_outer_references(trees_of(file.text)), None)):
            raise NotLive(f"{path} refers to {reference:.80}")
        for each in _dependencies(file) if fetches and name in (CHART, "requirements.yaml") else ():
            for source in (str(value) for key, value in each.items() if str(key).lower() == "repository" and value):
                local = inside(posixpath.dirname(path), source.removeprefix("file://"))
                if not source.startswith("file://") or not local or not folder.below(local):
                    raise NotLive(f"{path} depends on a chart from {source:.80}, which the report does not show")
                read += [other for other in folder.below(local) if other not in read]
    return read


def _outer_references(tree: Any) -> Iterator[str]:
    """What a JSON Schema refers to outside itself. Helm has the drafts of the standard built in."""
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree) if isinstance(tree, list) else ():
        if not isinstance(value, str):
            yield from _outer_references(value)
        elif key in _REFERRING_KEYS and not _INNER_REFERENCE.fullmatch(value):
            yield value
