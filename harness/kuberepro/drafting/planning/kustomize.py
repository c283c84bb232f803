"""Puts the files of a Kustomize tree in their places, and checks that it reads nothing else."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kuberepro.drafting.findings import Note, ShownFile
from kuberepro.drafting.planning.calls import NotLive
from kuberepro.drafting.planning.folder import Folder, inside, why_not_written
from kuberepro.drafting.reading.file_texts import trees_of
from kuberepro.scenario.manifests import KUSTOMIZATIONS

# Kustomize reads its keys in any case, so these are compared in lower case.
_LISTS_OF_PATHS = (
    *("resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators"),
    *("patches", "patchesstrategicmerge", "paths", "files", "envs", "env"),
)
_WITH_A_PATH = ("patches", "patchesjson6902", "replacements", "openapi")
_TYPICAL_KEYS = {*_LISTS_OF_PATHS[:2], "components", "patchesjson6902", "patchesstrategicmerge", "configmapgenerator"}
_OTHER_KEYS = {"secretgenerator", "commonlabels", "nameprefix", "namesuffix", "replacements", "patches"}


def is_kustomization(file: ShownFile) -> bool:
    tree = next(iter(trees_of(file.text)), None)
    if not isinstance(tree, dict):
        return False
    if "kind" in tree:
        return tree["kind"] in ("Kustomization", "Component") and "spec" not in tree
    lists = {str(key).lower() for key, value in tree.items() if isinstance(value, list)}
    return bool(lists & _TYPICAL_KEYS or len({str(key).lower() for key in tree} & _OTHER_KEYS) > 1)


def folders(folder: Folder) -> list[str]:
    return [posixpath.dirname(path) or "." for path in folder.versions if posixpath.basename(path) in KUSTOMIZATIONS]


def roots(folder: Folder) -> list[str]:
    """The folders whose kustomization no other one uses."""
    used = {
        inside(each, name)
        for each in folders(folder)
        for version in folder.versions[folder.kustomization_in(each) or ""]
        for name in _references(trees_of(version.text))
    }
    return [each for each in folders(folder) if each not in used]


def arrange(folder: Folder, notes: list[Note]) -> None:
    """Names the blocks that are kustomizations, and those that a kustomization must mean."""
    for path in [each for each in folder.versions if posixpath.basename(each) not in KUSTOMIZATIONS]:
        if posixpath.basename(path).lower().startswith("kustomiz") and is_kustomization(folder.versions[path][0]):
            folder.move(path, posixpath.join(posixpath.dirname(path), KUSTOMIZATIONS[0]))
    for file in list(filter(is_kustomization, folder.unnamed)):
        folder.add(KUSTOMIZATIONS[0], file)
    _separate_bases(folder, notes)
    for place in folders(folder):
        missing: list[str] = []
        for version in folder.versions[folder.kustomization_in(place) or ""]:
            paths = (inside(place, name) for name in _references(trees_of(version.text)))
            missing += [path for path in paths if path and not why_not_written(path) and not folder.has(path)]
        _find(folder, list(dict.fromkeys(missing)), notes)


def _separate_bases(folder: Folder, notes: list[Note]) -> None:
    """Kustomizations that are all shown under one name may be an overlay and its bases, and not revisions."""
    versions = folder.versions.get(KUSTOMIZATIONS[0], [])
    wanted = {
        id(file): [name for name in _references(trees_of(file.text)) if not posixpath.splitext(name.rstrip("/"))[1]]
        for file in versions
    }
    overlays = [file for file in versions if wanted[id(file)]]
    bases = [file for file in versions if not wanted[id(file)]]
    names = list(dict.fromkeys(name for file in overlays for name in wanted[id(file)]))
    if not overlays:
        return
    place = "/".join(["overlay"] * max(name.count("..") for name in names)) or "."
    paths = [inside(place, f"{name}/{KUSTOMIZATIONS[0]}") for name in names]
    missing = [path for path in paths if path and not folder.has(path) and not why_not_written(path)]
    if len(missing) != len(bases) or None in paths or (place == "." and not bases):
        return
    del folder.versions[KUSTOMIZATIONS[0]]
    own = posixpath.normpath(f"{place}/{KUSTOMIZATIONS[0]}")
    for path, file in (*zip(missing, bases, strict=True), *((own, file) for file in overlays)):
        folder.add(path, file)
        notes.append(Note(file.line, f"took this kustomization for {path}"))


def _find(folder: Folder, missing: list[str], notes: list[Note]) -> None:
    """Finds each missing file under its name elsewhere, or else among the blocks that have no name."""
    for path in list(missing):
        name = posixpath.basename(path)
        if other := next((each for each in folder.versions if each == name or path.endswith(f"/{each}")), None):
            folder.move(other, path)
            missing.remove(path)
    blocks = [each for each in folder.unnamed if trees_of(each.text)]
    if len(missing) == 1 and len(blocks) > 1 and all("kind:" in each.text for each in blocks):
        folder.unnamed = [each for each in folder.unnamed if each not in blocks]
        blocks = [replace(blocks[0], text="---\n".join(each.text for each in blocks), last_line=blocks[-1].last_line)]
    if len(missing) != len(blocks):
        return
    for path in missing:
        stem = posixpath.splitext(posixpath.basename(path))[0].lower()
        block = next((each for each in blocks if f"kind: {stem}\n" in each.text.lower()), blocks[0])
        blocks.remove(block)
        folder.add(path, block)
        notes.append(Note(block.line, f"took this block for {path}, which a kustomization names"))


def files_read(folder: Folder, place: str, line: int) -> list[str]:
    """The files that building this folder reads. Raises NotLive if it would read anything else."""
    if not (top := folder.kustomization_in(place)):
        raise NotLive(f"the report shows no kustomization in {place}")
    read: list[str] = []
    waiting = [(top, place)]
    while waiting:
        path, base = waiting.pop()
        if path in read:
            continue
        read.append(path)
        text = folder.at(path, line).text
        trees = trees_of(text)
        is_own = posixpath.basename(path) in KUSTOMIZATIONS
        if not trees and (is_own or "builtin" in text):
            raise NotLive(f"{path} cannot be read, so what it refers to is not known")
        for name in _references(trees if is_own else list(filter(_is_builtin, trees))):
            target = inside(base, name)
            nested = folder.kustomization_in(target) if target else None
            if not target or not (nested or folder.has(target)) or re.search(r"[:@?]|^github\.com", name):
                raise NotLive(f"{path} names {name:.80}, which is not a file that the report shows")
            waiting.append((nested, target) if nested else (target, base))
    return read


def _is_builtin(tree: Any) -> bool:
    """Whether it configures one of Kustomize's own transformers, which may name files too."""
    return isinstance(tree, dict) and "builtin" in (value for value in tree.values() if isinstance(value, str))


def _references(trees: list[Any]) -> Iterator[str]:
    for tree in (each for each in trees if isinstance(each, dict)):
        for key, value in ((str(key).lower(), value) for key, value in tree.items()):
            for item in value if isinstance(value, list) else [value]:
                if key in ("configmapgenerator", "secretgenerator"):
                    yield from _references([item])
                elif isinstance(item, dict) and key in _WITH_A_PATH:
                    yield from (str(each) for name, each in item.items() if str(name).lower() == "path")
                elif isinstance(item, str) and "\n" in item and key in _LISTS_OF_PATHS:  # a file, written in place
                    inline = trees_of(item)
                    yield from _references(list(filter(_is_builtin, inline))) if inline else [item]
                elif isinstance(item, str) and key in (*_LISTS_OF_PATHS, "path", "targetfilepath"):
                    yield item.partition("=")[2] if key == "files" and "=" in item else item
