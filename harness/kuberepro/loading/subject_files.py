"""Finds and loads the subject files that scenarios name."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from kuberepro.base import locations
from kuberepro.base.errors import BadFiles, BadInput, suggestion
from kuberepro.kube.components import ALL_COMPONENTS
from kuberepro.loading.problems import Problems
from kuberepro.scenario import manifests
from kuberepro.scenario.expressions import computed
from kuberepro.scenario.fields import Location
from kuberepro.scenario.subject import ProcessSpec, Subject, SubjectFile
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
    problems = Problems.of_file(path, ("values",), [])
    file = problems.parse(SubjectFile, (), problems.tree)
    for key, value in problems.tree.items():
        problems.computed_values((key,), value, _variables_in(key, problems.tree.get("kind")))
    if not file:
        raise BadFiles(problems.found)
    _validate(problems, file)
    crds = [crd for index, entry in enumerate(file.crds) for crd in _read(problems, ("crds", index), entry)]
    _check_manifests(problems, file)
    if problems.found:
        raise BadFiles(problems.found)
    return Subject(path.stem, file, path, tuple(crds))


def _variables_in(key: str, kind: object) -> tuple[str, ...]:
    if key in ("image", "crds", "manifests"):
        return "folder", "build"
    return (*_VARIABLES, "webhook", "metrics") if kind == "controller" else _VARIABLES


def _read(problems: Problems, where: Location, entry: str) -> list[dict[str, Any]]:
    """The objects that a path names. One that is computed can only be read once the build is known."""
    try:
        return [] if computed(entry) else manifests.read_named(problems.file.parent, entry)
    except BadFiles as error:
        problems.found += error.problems
    except BadInput as error:
        problems.add(where, str(error))
    return []


def _check_manifests(problems: Problems, file: SubjectFile) -> None:
    folder = problems.file.parent
    for index, entry in enumerate(file.manifests):
        where = ("manifests", index)
        if not isinstance(entry, str):
            for name in (entry.chart, entry.values):
                if isinstance(name, str) and not computed(name) and not (folder / name).exists():
                    problems.add(where, f"there is no '{name}', starting from {folder}")
        elif (folder / entry / "Chart.yaml").is_file():
            problems.add(where, f"'{entry}' is a Helm chart; write {{chart: {entry}}}")
        elif not manifests.is_kustomization(folder / entry):
            _read(problems, where, entry)


def _validate(problems: Problems, file: SubjectFile) -> None:
    given = file.model_fields_set
    patterns: dict[tuple[str, ...], str | None] = {("ready",): file.ready}
    patterns |= {("processes", name, "ready"): each.ready for name, each in file.processes.items()}
    for where, pattern in patterns.items():
        try:
            re.compile(pattern or "")
        except re.error as error:
            problems.add(where, f"'ready' is not a regular expression: {error}")
    for key in given & set(ProcessSpec.model_fields) if file.processes else ():
        problems.add((key,), f"with 'processes', '{key}' goes under each process")
    for key in given & {"processes", "manifests", "service_account", "args"} if file.kind == "tool" else ():
        problems.add((key,), f"'{key}' is for a controller, and this is a tool")
    for name in file.processes:
        if name in ALL_COMPONENTS or not re.fullmatch(r"\w[\w.-]*", name):
            problems.add(("processes", name), f"'{name}' cannot be the name of a process")
    if file.dependencies_before and not (file.package or "").startswith("pypi:"):
        problems.add(("dependencies_before",), "'dependencies_before' goes with a package from PyPI")
    if file.image and not computed(file.image):
        problems.add(("image",), "'image' must be computed from build.version, or every version would be one image")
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
