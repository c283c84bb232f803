"""The second stage: adds what a scenario only names, which is its subject, its tools, its builds and its files."""

from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, BadInput, Problem, suggestion
from kuberepro.base.files import leaves_its_folder
from kuberepro.loading.problems import Problems
from kuberepro.loading.subject_files import SubjectFiles
from kuberepro.scenario import builds, manifests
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
    def __init__(self, problems: Problems, subject_files: SubjectFiles) -> None:
        self._problems = problems
        self._subject_files = subject_files
        self._folder = problems.file.parent
        self._parsed: dict[str, Any] = {}
        self._missing: dict[Build, Problem] = {}

    def scenario(self, file: ScenarioFile) -> Scenario:
        subject = self._subject(("subject",), file.subject) or UNKNOWN_SUBJECT
        for index, step in enumerate(file.steps):
            for named in step.named_files(self._folder):
                self._read(named._replace(where=("steps", index, *named.where)))
        proof = {} if subject is UNKNOWN_SUBJECT else self._proof(file, subject)
        tools = self._tools(file, subject)
        others = self._other_builds(file, subject) if subject.kind == "controller" else {}
        return Scenario(self._problems.file, file, subject, proof, self._parsed, tools, self._missing, others)

    def _other_builds(self, file: ScenarioFile, subject: Subject) -> dict[str, Build]:
        named: list[tuple[Location, str | None]] = [(("controller", "start"), file.controller.first_build)]
        named += [(("steps", index, "build"), step.other_build) for index, step in enumerate(file.steps)]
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
        used = [name for step in file.steps for name in step.tools if name in known]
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

    def _read(self, named: NamedFile) -> None:
        where, name, holds = named
        if reason := self._why_not_a_file(name):
            self._problems.add(where, reason)
            return
        if holds == "anything":
            return
        try:
            if name not in self._parsed:
                read = manifests.read if holds == "manifests" else documents.read
                self._parsed[name] = read(self._folder / name)
        except BadFiles as error:
            self._problems.found += error.problems
            return
        if holds == "a patch" and len(self._parsed[name]) != 1:
            self._problems.add(where, f"'{name}' must hold one patch, and has {len(self._parsed[name])}")

    def _why_not_a_file(self, name: str) -> str | None:
        if leaves_its_folder(name):
            return f"'{name}' is outside the scenario's folder, which is all that a case gets"
        if "\n" in name or len(name) > 250:
            return "text here is a file's name; write an inline manifest as YAML, without '|'"
        if not (self._folder / name).is_file():
            there = [str(file.relative_to(self._folder)) for file in self._folder.rglob("*")]
            return f"there is no file '{name}'{suggestion(name, there)}"
        return None
