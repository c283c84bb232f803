"""A scenario's folder, read and validated. Every problem is reported at once, with its file and line."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, Problem, suggestion
from kuberepro.base.files import is_circular
from kuberepro.kube.components import COMPONENTS
from kuberepro.scenario import builds, manifests
from kuberepro.scenario.model import PAYLOAD_KEYS, ScenarioFile
from kuberepro.scenario.problems import Problems
from kuberepro.scenario.subject import BUILT_IN, Subject, SubjectFile, subject_files
from kuberepro.scenario.validation import Validation

_SUBJECT_VARIABLES = ("ns", "home", "kubeconfig", "folder", "python", "build")
_IGNORED = ("__pycache__", ".git", ".terraform", ".pytest_cache", ".tox", ".venv")


@dataclass(frozen=True, eq=False)
class Scenario:
    path: Path  # of scenario.yaml
    file: ScenarioFile
    subject: Subject
    proof: dict[builds.Build, str]
    parsed: dict[str, Any]  # the files that steps and proofs name
    tools: dict[str, tuple[Subject, str | None]]  # beside the subject, each with its version if one is named
    missing: dict[builds.Build, Problem] = field(default_factory=dict)  # proof builds whose files are not there

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def name(self) -> str:
        return self.folder.name

    def expected(self, build: builds.Build) -> str:
        return builds.expected(self.file, self.proof, build, self.subject)

    @property
    def runs_commands(self) -> bool:
        return any(step.run or step.process for step in self.file.steps)

    @property
    def exclusive(self) -> bool:
        """Also when it restarts the control plane, or reads a log that other cases would write to."""
        reads_log = any(check.log in COMPONENTS for check in self.file.checks())
        return self.file.cluster.exclusive or reads_log or any(step.upgrade for step in self.file.steps)

    @cached_property
    def contents(self) -> list[Path]:
        found = []
        for parent, folders, names in os.walk(self.folder, followlinks=True):
            folders[:] = [name for name in folders if _belongs(Path(parent, name))]
            found += [Path(parent, name) for name in names]
        return sorted(filter(Path.is_file, found))

    @cached_property
    def hash(self) -> str:
        digest = hashlib.sha256()
        for file in self.contents:
            digest.update(f"{file.relative_to(self.folder)}\0".encode() + hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()

    @cached_property
    def footprint(self) -> list[dict[str, Any]]:
        """What it may create, as far as files tell: its steps' objects, and any that its tools could read."""
        trees = [
            self.parsed.get(item) if isinstance(item, str) else item
            for step in self.file.steps
            if not step.dry_run
            for item in step.create or step.apply or []
        ]
        trees += [step.request.body for step in self.file.steps if step.request and step.request.method == "POST"]
        if self.runs_commands:
            inputs = [step.stdin for step in self.file.steps]
            trees += [each for each in inputs if not isinstance(each, str)]
            texts = [each.encode() for each in inputs if isinstance(each, str)]
            others = (file for file in self.contents if file.suffix in manifests.SUFFIXES and file != self.path)
            for text in (*texts, *(file.read_bytes() for file in others if file.name not in self.parsed)):
                with suppress(BadFiles):  # a chart's templates, say
                    trees.append(documents.parse(text, self.path))
        return [each for each in manifests.unwrap(trees) if not manifests.flaw(each)]


def _belongs(folder: Path) -> bool:
    """Not a cache, not a link that leads back up, and not results, which land here when a run starts from inside."""
    return folder.name not in _IGNORED and not is_circular(folder) and not any(folder.glob("runs/*/plan.json"))


class Loader:
    """Loads scenarios, reading each subject file once."""

    def __init__(self) -> None:
        self._subjects: dict[Path, Subject] = {}
        self._visible: dict[Path, dict[str, Path]] = {}

    def load(self, path: Path) -> Scenario:
        found: list[Problem] = []
        problems = Problems.of_file(path, PAYLOAD_KEYS, found)
        file = problems.validate(ScenarioFile)
        subject = self._named(problems, ("subject",), problems.tree.get("subject", "kubernetes"))
        validation = Validation(problems, subject)
        validation.run()
        tools = self._tools(problems, file, subject) if file and subject else {}
        if found or not file or not subject:
            raise BadFiles([*found, *validation.missing.values()])
        return Scenario(path, file, subject, validation.proof, validation.files, tools, validation.missing)

    def _files_for(self, folder: Path) -> dict[str, Path]:
        special = folder.is_symlink() or (folder / "subjects").is_dir() or (folder / "clusters").is_dir()
        start = folder if special else folder.parent
        if start not in self._visible:
            self._visible[start] = subject_files(start)
        return self._visible[start]

    def _named(self, problems: Problems, where: tuple[str, ...], name: Any) -> Subject | None:
        if name in BUILT_IN:
            return Subject(name)
        files = self._files_for(problems.file.parent)
        if not isinstance(name, str):
            return None
        if name not in files:
            hint = suggestion(name, [*BUILT_IN, *files]) or f"; describe it in clusters/subjects/{name}.yaml"
            problems.add(where, f"there is no subject '{name}'{hint}")
            return None
        try:
            return self.subject(files[name])
        except BadFiles as error:
            problems.found += error.problems
            return None

    def subject(self, path: Path) -> Subject:
        if path not in self._subjects:
            problems = Problems.of_file(path, (), [])
            file = problems.validate(SubjectFile)
            problems.computed_values((), problems.tree, _SUBJECT_VARIABLES)
            try:
                re.compile((file and file.ready) or "")
            except re.error as error:
                problems.add(("ready",), f"'ready' is not a regular expression: {error}")
            if problems.found or not file:
                raise BadFiles(problems.found)
            crds = tuple(crd for name in file.crds for crd in manifests.read(path.parent / name))
            self._subjects[path] = Subject(path.stem, file, path, crds)
        return self._subjects[path]

    def _tools(self, problems: Problems, file: ScenarioFile, subject: Subject) -> dict[str, tuple[Subject, str | None]]:
        """A known tool never comes from the user's own PATH, whose version nobody chose."""
        known = self._files_for(problems.file.parent)
        used = ["oc" for step in file.steps if step.process]
        used += [name for step in file.steps if step.run for name in ("kubectl", step.run[0]) if name in known]
        wanted = dict.fromkeys(used) | (subject.file.tools if subject.file else {}) | file.requires.tools
        tools = {}
        for name, version in wanted.items():
            tool = self._named(problems, ("requires", "tools", name), name) if name != subject.name else None
            if tool and tool.kind != "tool":
                problems.add(("requires", "tools", name), f"'{name}' is not a tool")
            elif tool and tool.file:
                tools[name] = tool, version or tool.file.default
        return tools
