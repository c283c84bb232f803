"""The Kubernetes objects in a file or an inline value."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kuberepro.base import documents, locations
from kuberepro.base.errors import BadFiles, BadInput, Problem
from kuberepro.scenario.expressions import computed

SUFFIXES = (".yaml", ".yml", ".json")
KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
SENT_FIRST = ("Namespace", "CustomResourceDefinition")  # since other objects need them

_NO_MANIFESTS = (*KUSTOMIZATIONS, "kustomizeconfig.yaml")


def unwrap(tree: Any) -> Iterator[Any]:
    """Each object, with lists and `kind: List` opened."""
    if isinstance(tree, dict) and str(tree.get("kind")).endswith("List") and isinstance(tree.get("items"), list):
        tree = tree["items"]
    if isinstance(tree, list):
        for item in tree:
            yield from unwrap(item)
    else:
        yield tree


def flaw(manifest: Any) -> str | None:
    if not isinstance(manifest, dict):
        return f"a manifest must be a map, not {manifest!r:.60}"
    for key in ("apiVersion", "kind"):
        if type(manifest.get(key)) in (int, float):
            return (
                f"its {key} is the number {manifest[key]}, and must be text such as {'v1' if key != 'kind' else 'Pod'}"
            )
    if missing := [key for key in ("apiVersion", "kind") if not isinstance(manifest.get(key), str)]:
        return f"the manifest has no {' and no '.join(missing)}"
    metadata = manifest.get("metadata", {})
    if not isinstance(metadata, dict):
        return None if computed(metadata) else "'metadata' must be a map; check the indentation below it"
    for key in ("name", "namespace"):
        if not isinstance(metadata.get(key) or "", str):
            return f"metadata.{key} is read as {metadata[key]!r}, as kubectl would; quote it"
    return None


def name_of(manifest: dict[str, Any], key: str = "name") -> str:
    """Empty if it has none, or if its metadata is yet to be computed."""
    metadata = manifest.get("metadata")
    return str(metadata.get(key) or "") if isinstance(metadata, dict) else ""


def title_of(manifest: dict[str, Any]) -> str:
    return f"{manifest.get('kind')} {name_of(manifest) or name_of(manifest, 'generateName')}".strip()


def is_kustomization(folder: Path) -> bool:
    return any((folder / name).is_file() for name in KUSTOMIZATIONS)


def files_named(base: Path, entry: str) -> list[Path]:
    """The manifest files that a path from `base` names: a file, those directly in a folder, or a glob's matches."""
    path = base / entry
    if path.is_file():
        return [path]
    if path.is_dir():
        found = list(path.iterdir())
    else:
        found = [base / each for each in glob.glob(entry, root_dir=base, recursive=True)]  # noqa: PTH207
    files = sorted(
        each for each in found if each.suffix in SUFFIXES and each.is_file() and each.name not in _NO_MANIFESTS
    )
    if not files and (path / "bases").is_dir():  # where kubebuilder keeps its CRDs
        return files_named(path, "bases")
    if not files:
        raise BadInput(f"'{entry}' names no manifest file, starting from {base}")
    return files


def read_named(base: Path, entry: str) -> list[dict[str, Any]]:
    return [each for file in files_named(base, entry) for each in read(file)]


def files_below(folder: Path) -> list[Path]:
    """The manifest files in a folder and in those below it. Hidden files and scenarios are none."""
    found = []
    for file in sorted(folder.rglob("*")):
        if any(part.startswith(".") for part in file.relative_to(folder).parts) or not file.is_file():
            continue
        if file.name == "Chart.yaml" or (file.name in KUSTOMIZATIONS and not _only_lists_resources(file)):
            tool = "helm install" if file.name == "Chart.yaml" else "kubectl apply -k"
            message = f"the files beside this one are not ready to be sent; use a step such as 'run: {tool} ...'"
            raise BadFiles([Problem(file, 1, message)])
        if file.suffix in SUFFIXES and file.name not in (*_NO_MANIFESTS, *locations.SCENARIO_FILES):
            found.append(file)
    return found


def _only_lists_resources(kustomization: Path) -> bool:
    """Whether it leaves the manifests as they are, and has none from elsewhere."""
    for tree in documents.read(kustomization):
        if not isinstance(tree, dict) or {key for key in tree if tree[key]} - {"apiVersion", "kind", "resources"}:
            return False
        if any(".." in str(name) or ":" in str(name) for name in tree.get("resources") or []):
            return False
    return True


def read_all(path: Path) -> list[dict[str, Any]]:
    """The objects of a file, or of the files below a folder. Of a folder's, Namespaces and CRDs come first."""
    if not path.is_dir():
        return read(path)
    found = [each for file in files_below(path) for each in read(file)]
    return sorted(found, key=lambda each: each["kind"] not in SENT_FIRST)


def read(file: Path) -> list[dict[str, Any]]:
    found = list(unwrap(documents.read(file)))
    problems = [Problem(file, documents.line_of(each, ()), message) for each in found if (message := flaw(each))]
    if problems or not found:
        raise BadFiles(problems or [Problem(file, 1, "has no manifest in it")])
    return found
