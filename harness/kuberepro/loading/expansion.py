"""The second stage: adds what a scenario only names, which is its subject, its tools, its builds and its files."""

from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, BadInput, Problem, suggestion
from kuberepro.base.files import leaves_its_folder
from kuberepro.loading.binding import Binding
from kuberepro.loading.problems import Problems
from kuberepro.loading.subject_files import SubjectFiles
from kuberepro.scenario import builds, contents, manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.fields import Location
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.step import NamedFile
from kuberepro.scenario.subject import BUILT_IN, Subject
from kuberepro.subjects.sources.choice import source_of

_KEYWORDS = ("manual", "tested")
UNKNOWN_SUBJECT = Subject("unknown")  # stands for one that could not be loaded


class Expansion:
    def __init__(self, problems: Problems, subject_files: SubjectFiles, matrix: Binding | None) -> None:
        self._matrix = matrix
        self._named: list[str] = []
        self._problems = problems
        self._subject_files = subject_files
        self._folder = problems.file.parent
        self._parsed: dict[str, Any] = {}
        self._missing: dict[Build, Problem] = {}

    def scenario(self, file: ScenarioFile, shared_files: list[str]) -> Scenario:
        subject = self._subject(("subject",), file.subject) or UNKNOWN_SUBJECT
        for where, step in file.placed_steps():
            for named in step.named_files(self._folder):
                self._read(named._replace(where=(*where, *named.where)))
            for name in step.paths_upwards:
                self._note_if_there((*where, step.key), name)
        proof = {} if subject is UNKNOWN_SUBJECT else self._proof(file, subject)
        tools = self._tools(file, subject)
        others = self._other_builds(file, subject) if subject.kind == "controller" else {}
        shared_files = [name for name in shared_files if not contents.is_only_above(self._folder, name)]
        named_files = tuple(dict.fromkeys([*shared_files, *self._named]))
        return Scenario(
            self._problems.file, file, subject, proof, self._parsed, tools, self._missing, others, named_files
        )

    def _other_builds(self, file: ScenarioFile, subject: Subject) -> dict[str, Build]:
        named: list[tuple[Location, str | None]] = [(("controller", "start"), file.controller.first_build)]
        named += [((*where, "build"), step.other_build) for where, step in file.placed_steps()]
        found = {}
        for where, text in named:
            if text is None:
                continue
            try:
                found[text] = build = builds.parse_build(text, subject, self._folder)
            except BadInput as error:
                self._problems.add(where, str(error))
                continue
            if builds.missing_file(build):
                self._problems.add(where, f"'{text}' is neither a version nor a file{suggestion(text, _KEYWORDS)}")
            elif not source_of(subject, build):
                self._problems.add(where, f"the build '{text}' of {subject.name} has no executable that we could start")
        return found

    def _subject(self, where: Location, name: str) -> Subject | None:
        if name in BUILT_IN:
            return Subject(name)
        files = self._subject_files.visible_from(self._folder)
        if name not in files:
            hint = suggestion(name, [*BUILT_IN, *files]) or f"; describe it in clusters/subjects/{name}.yaml"
            self._problems.add(where, f"there is no subject '{name}'{hint}")
            return None
        try:
            return self._subject_files.load(files[name])
        except BadFiles as error:
            self._problems.found += error.problems
            return None

    def _tools(self, file: ScenarioFile, subject: Subject) -> dict[str, tuple[Subject, str | None]]:
        """A known tool never comes from the user's own PATH, whose version nobody chose."""
        known = self._subject_files.visible_from(self._folder)
        used = [name for step in file.all_steps for name in step.tools if name in known]
        wanted = dict.fromkeys(used) | (subject.file.tools if subject.file else {}) | file.requires.tools
        tools = {}
        for name, version in wanted.items():
            where = ("requires", "tools", name)
            tool = self._subject(where, name) if name != file.subject else None
            if tool and tool.kind != "tool":
                self._problems.add(where, f"'{name}' is not a tool")
            elif tool and tool.file:
                tools[name] = tool, version or tool.file.default
        return tools

    def _proof(self, file: ScenarioFile, subject: Subject) -> dict[Build, str]:
        proof = {}
        for text, outcome in file.proof.items():
            where = ("proof", text)
            try:
                build = builds.parse_build(text, subject, self._folder)
            except BadInput as error:
                self._problems.add(where, str(error))
                continue
            proof[build] = outcome
            own = subject.file and subject.file.versions.get(build.value)
            if builds.missing_file(build):
                self._missing[build] = self._problems.at(where, f"'{text}' is neither a version nor a file")
            elif own and not (subject.folder / own).exists():
                message = f"the subject's file for {text} is {own}, which does not exist"
                self._missing[build] = self._problems.at(where, message)
            elif subject.kind == "manifest" and build.path:
                self._read(NamedFile(where, text, "manifests"))
        return proof

    def _note_if_there(self, where: Location, name: str) -> None:
        """Takes in a path that a command may mean. It may as well be one that an earlier command is to make."""
        if len(name) > 250 or not (self._folder / name).exists() or contents.is_only_above(self._folder, name):
            return
        if reason := self._why_outside(name):
            self._problems.add(where, reason)
        else:
            self._named.append(name)

    def _read(self, named: NamedFile) -> None:
        where, name, holds = named
        if reason := self._why_outside(name) or self._why_not_there(name, holds):
            self._problems.add(where, reason)
            return
        self._named.append(name)
        if holds in ("anything", "files"):
            return
        try:
            if name not in self._parsed:
                self._parsed[name] = self._parse(self._folder / name, holds)
        except BadFiles as error:
            self._problems.found += map(self._problems.origin_of(where).with_users, error.problems)
            return
        if holds == "a patch" and len(self._parsed[name]) != 1:
            self._problems.add(where, f"'{name}' must hold one patch, and has {len(self._parsed[name])}")
        elif not self._parsed[name]:
            self._problems.add(where, f"the folder '{name}' has no .yaml, .yml or .json file")

    def _parse(self, path: Path, holds: str) -> list[Any]:
        trees = manifests.read_all(path) if holds == "manifests" else documents.read(path)
        if not self._matrix:
            return trees
        # What is wrong in them is found later, when each file is validated by itself.
        return [self._matrix.apply(tree, lambda *_: None, is_payload=True) for tree in trees]

    def _why_outside(self, name: str) -> str | None:
        if not leaves_its_folder(name) or contents.is_in_project(self._folder, name):
            return None
        return f"'{name}' is not a relative path inside the project, which is {contents.project_of(self._folder)}"

    def _why_not_there(self, name: str, holds: str) -> str | None:
        if "\n" in name or len(name) > 250:
            return "text here is a file's name; write an inline manifest as YAML, without '|'"
        path = self._folder / name
        if path.is_dir():
            return None if holds in ("manifests", "files") else f"'{name}' is a folder, and a file is needed here"
        if path.is_file():
            return f"'{name}' is a file, and a folder is needed here" if holds == "files" else None
        nearby = path.parent.glob("*") if leaves_its_folder(name) else self._folder.rglob("*")
        return f"there is no file '{name}'{suggestion(name, (str(each.relative_to(self._folder)) for each in nearby))}"
