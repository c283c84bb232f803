"""The files that a case gets a copy of: those in the scenario's folder, and those that it names in its project."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kuberepro.base.files import is_circular
from kuberepro.scenario import manifests

_IGNORED = ("__pycache__", ".git", ".terraform", ".pytest_cache", ".tox", ".venv")
# It may follow `./` or Terraform's name for the module's folder.
_PATH_UPWARDS = re.compile(
    r"""(?:(?<=file://)|(?<=path\.module\}/)|(?<=path\.root\}/)|(?<![\w./-]))(?:\./)*(\.\.(?:/[^\s'",;=\]]*|(?![\w.])))"""
)
_WITH_SPACES = re.compile(r"""(?m)(?:^|(?<=[="'])|(?<=[-:] ))(?:\./)*(\.\./[^\n'"]* [^\n'"]*?)(?=["']|\s*$)""")
_NAME_OTHER_FILES = (*manifests.KUSTOMIZATIONS, "Chart.yaml")


def project_of(folder: Path) -> Path:
    """The git repository of a scenario's folder, else the folder that holds `scenarios`, else the folder above."""
    real = folder.resolve()
    repositories = (each for each in (real, *real.parents) if (each / ".git").exists())
    holders = (each.parent for each in real.parents if each.name == "scenarios")
    return next(repositories, None) or next(holders, real.parent)


def paths_upwards(text: str) -> list[str]:
    """The paths in an argument or a file that begin with `..`. A glob stands for the folder that it searches."""
    found = [*_PATH_UPWARDS.findall(text), *_WITH_SPACES.findall(text)]
    return [re.sub(r"/[^/]*[*?].*", "", path) for path in found]


def is_in_project(folder: Path, name: str) -> bool:
    """Whether a path from the scenario's folder stays in its project. Links are the project's own business."""
    return not Path(name).is_absolute() and _without_dots(folder, name).is_relative_to(project_of(folder))


def is_only_above(folder: Path, name: str) -> bool:
    """Whether the path is merely a folder above the scenario, as in `cd ..`, and no chart or Kustomize tree."""
    path = _without_dots(folder, name)
    return path in folder.resolve().parents and not any((path / each).is_file() for each in _NAME_OTHER_FILES)


def collect(folder: Path, named: Iterable[str]) -> list[Path]:
    """Each file, as the folder joined with the way there, which may begin with `..`.

    The files that a kustomization, a chart or a Terraform module refers to are included.
    """
    real = folder.resolve()
    found: set[Path] = set()
    waiting, seen = [real, *(_without_dots(folder, name) for name in named)], set()
    while waiting:
        path = waiting.pop()
        if path in seen:
            continue
        seen.add(path)
        for file in _files_at(path):
            found.add(folder / os.path.relpath(file, real))
            for reference in _references(file):
                name = os.path.relpath(file.parent / reference, real)
                if is_in_project(folder, name) and not is_only_above(folder, name):
                    waiting.append(_without_dots(folder, name))
    return sorted(found)


def _without_dots(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder.resolve() / name))


def _files_at(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for parent, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if _belongs(Path(parent, name))]
        yield from filter(Path.is_file, (Path(parent, name) for name in names))


def _references(file: Path) -> list[str]:
    if file.name not in _NAME_OTHER_FILES and file.suffix != ".tf":
        return []
    return paths_upwards(file.read_text("utf-8", "replace"))


def _belongs(folder: Path) -> bool:
    """Not a cache, not a link that leads back up, and not results, which land here when a run starts from inside."""
    return folder.name not in _IGNORED and not is_circular(folder) and not any(folder.glob("runs/*/plan.json"))
