"""Finds and loads the subject files that scenarios name."""

import re
from collections.abc import Collection
from pathlib import Path

from kuberepro.base import locations
from kuberepro.base.errors import BadFiles, suggestion
from kuberepro.loading.problems import Problems
from kuberepro.scenario import manifests
from kuberepro.scenario.fields import Location
from kuberepro.scenario.subject import Subject, SubjectFile
from kuberepro.subjects.models import registry

_VARIABLES = ("ns", "home", "kubeconfig", "folder", "python", "build")


class SubjectFiles:
    """Reads each folder and each subject file once."""

    def __init__(self) -> None:
        self._subjects: dict[Path, Subject] = {}
        self._visible: dict[Path, dict[str, Path]] = {}

    def visible_from(self, folder: Path) -> dict[str, Path]:
        """The subjects that a scenario in the folder can name."""
        special = folder.is_symlink() or (folder / "subjects").is_dir() or (folder / "clusters").is_dir()
        start = folder if special else folder.parent
        if start not in self._visible:
            self._visible[start] = find_subject_files(start)
        return self._visible[start]

    def load(self, path: Path) -> Subject:
        if path not in self._subjects:
            self._subjects[path] = load_subject(path)
        return self._subjects[path]


def find_subject_files(start: Path) -> dict[str, Path]:
    """The subject files in reach of the folder, by name. The nearest wins, and the shipped ones come last."""
    real = start.resolve()  # a scenario that is linked into a project sees that project's subjects, and its own
    above = dict.fromkeys((start, *start.parents, real, *real.parents))
    folders = [each / name for each in above for name in ("subjects", "clusters/subjects")]
    found: dict[str, Path] = {}
    for folder in (*filter(Path.is_dir, folders), locations.CLUSTERS / "subjects"):
        found = {file.stem: file for file in folder.iterdir() if file.suffix in (".yaml", ".yml")} | found
    return found


def load_subject(path: Path) -> Subject:
    problems = Problems.of_file(path, (), [])
    file = problems.parse(SubjectFile, (), problems.tree)
    problems.computed_values((), problems.tree, _VARIABLES)
    if file:
        _validate(problems, file)
    if problems.found or not file:
        raise BadFiles(problems.found)
    crds = tuple(crd for name in file.crds for crd in manifests.read(path.parent / name))
    return Subject(path.stem, file, path, crds)


def _validate(problems: Problems, file: SubjectFile) -> None:
    try:
        re.compile(file.ready or "")
    except re.error as error:
        problems.add(("ready",), f"'ready' is not a regular expression: {error}")
    for name, stand_in in file.stand_ins.items():
        if stand_in.model:
            _check_name(problems, ("stand_ins", name, "model"), "model", stand_in.model, registry.MODELS)
    for index, name in enumerate(file.scaffolding):
        _check_name(problems, ("scaffolding", index), "scaffolding", name, registry.SCAFFOLDING)


def _check_name(problems: Problems, where: Location, what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        problems.add(
            where, f"there is no {what} '{name}'{suggestion(name, known) or '; there are ' + ', '.join(known)}"
        )
