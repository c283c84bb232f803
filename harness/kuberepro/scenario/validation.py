"""What the models cannot see: files, expressions, and how the parts of a scenario fit together."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from kuberepro.base import documents, versions
from kuberepro.base.errors import BadFiles, BadInput, Problem, suggestion
from kuberepro.base.files import leaves_its_folder
from kuberepro.kube.components import COMPONENTS
from kuberepro.results.record import UNRECORDED
from kuberepro.scenario import builds, expressions, manifests
from kuberepro.scenario.check import Check
from kuberepro.scenario.fields import listed
from kuberepro.scenario.model import PAYLOAD_KEYS
from kuberepro.scenario.problems import Location, Problems, salvage
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject

TO_FILL_IN = "TODO"

_RESERVED = re.compile(
    "ns|cluster|self|items|true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|"
    "namespace|return|var|void|while|bool|bytes|double|dyn|int|list|map|string|type|uint|math|optional|base64|cel"
)


def reserved(word: str) -> bool:
    return bool(_RESERVED.fullmatch(word))


def _entries(tree: Any) -> Iterator[tuple[Any, Any]]:
    return iter(tree.items()) if isinstance(tree, dict) else iter(())


class Validation:
    """Works on the raw tree, part by part, so that one broken part does not hide the problems of the others."""

    def __init__(self, problems: Problems, subject: Subject | None) -> None:
        self.files: dict[str, Any] = {}  # the parsed files that steps name
        self.proof: dict[builds.Build, str] = {}
        self.missing: dict[builds.Build, Problem] = {}  # proof builds with no file, which matter only if they run
        self._problems = problems
        self._subject = subject
        self._folder = problems.file.parent
        self._results: dict[str, Step | None] = {}

    def run(self) -> None:
        tree = self._problems.tree
        self._unfilled((), tree)
        for index, step in enumerate(listed(tree.get("steps") or [])):
            self._step(("steps", index), step)
        outcomes = dict(_entries(tree.get("outcomes")))
        self._outcomes(outcomes)
        self._proof(tree.get("proof"), list(outcomes))
        if str(tree.get("open")).lower() in ("true", "yes") and "fixed" in self.proof.values():
            self._problems.add(("open",), "'open' says that no fix exists, but 'proof' names a fixed build")
        self._known(tree.get("known"), list(outcomes))
        starts_elsewhere = "start" in dict(_entries(tree.get("cluster")))
        if starts_elsewhere != any(("upgrade", "tested") in _entries(step) for step in listed(tree.get("steps"))):
            self._problems.add(("cluster", "start"), "cluster.start and a step 'upgrade: tested' go together")

    @property
    def _names(self) -> list[str]:
        return ["ns", "cluster", *self._results]

    def _unfilled(self, where: Location, tree: Any) -> None:
        if isinstance(tree, str) and tree.startswith(TO_FILL_IN):
            self._problems.add(where, f"still to be filled in: {tree}")
        for key, item in enumerate(tree) if isinstance(tree, list) else _entries(tree):
            if key not in PAYLOAD_KEYS:
                self._unfilled((*where, key), item)

    def _step(self, where: Location, raw: Any) -> None:
        step = salvage(Step, raw)
        if step:
            self._problems.computed_values(
                where, {k: v for k, v in raw.items() if k not in ("wait", "until")}, self._names
            )
            self._step_files(where, step)
            if step.when:
                self._condition((*where, "when"), step.when, [])
        name = dict(_entries(raw)).get("id")
        if isinstance(name, str):
            if name in self._results or reserved(name):
                self._problems.add((*where, "id"), f"id '{name}' is taken, by an earlier step or by CEL")
            elif not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
                self._problems.add((*where, "id"), f"id '{name}' must be letters, digits and _")
            self._results[name] = step
        for key, value in _entries(raw):
            if key in ("wait", "until"):
                self._checks(
                    (*where, key), value, ["self", *(step.result_fields if step else ())] if key == "until" else []
                )

    def _step_files(self, where: Location, step: Step) -> None:
        for index, item in enumerate(step.create or step.apply or step.delete or []):
            place = (*where, step.action, index)
            if not isinstance(item, str):
                for message in filter(None, map(manifests.flaw, manifests.unwrap(item))):
                    self._problems.add(place, message)
            elif not expressions.computed(item) and (not step.delete or _names_file(item, self._folder)):
                self._read(place, item, manifests.read)
        if isinstance(step.with_, str) and not expressions.computed(step.with_):
            self._read((*where, "with"), step.with_, documents.read)
        if step.process:
            self._exists((*where, "process"), step.process)

    def _exists(self, where: Location, name: str) -> bool:
        if leaves_its_folder(name):
            self._problems.add(where, f"'{name}' is outside the scenario's folder, which is all that a case gets")
        elif "\n" in name or len(name) > 250:
            self._problems.add(where, "text here is a file's name; write an inline manifest as YAML, without '|'")
        elif not (self._folder / name).is_file():
            there = [str(file.relative_to(self._folder)) for file in self._folder.rglob("*")]
            self._problems.add(where, f"there is no file '{name}'{suggestion(name, there)}")
        else:
            return True
        return False

    def _read(self, where: Location, name: str, reader: Any) -> None:
        if not self._exists(where, name):
            return
        try:
            trees = self.files[name] = self.files.get(name) or reader(self._folder / name)
        except BadFiles as error:
            self._problems.found += error.problems
            return
        if reader is documents.read and len(trees) != 1:
            self._problems.add(where, f"'{name}' must hold one patch, and has {len(trees)}")
        for tree in trees:
            Problems(self._folder / name, tree, self._problems.found).computed_values((), tree, self._names)

    def _checks(self, where: Location, raw: Any, extra: list[str]) -> list[Check]:
        sound = []
        for index, item in enumerate(listed(raw)):
            place = (*where, index)
            fields = {"that": item} if isinstance(item, str) else dict(_entries(item))
            if "any" in fields:
                self._checks((*place, "any"), fields["any"], extra)
            if not (check := salvage(Check, fields)):
                continue
            sound.append(check)
            self._problems.computed_values(
                place, {k: v for k, v in fields.items() if k not in ("any", "that")}, self._names
            )
            if check.that and not check.that.startswith(TO_FILL_IN):
                own = ["self"] if check.names_one or check.log else ["items"] if check.get else []
                own = ["self", "items"] if expressions.computed(check.get) else own
                self._condition((*place, "that"), check.that, extra + own)
            self._look_back(place, check)
            logs = [*COMPONENTS, self._subject.name] if self._subject else [check.log or ""]
            if check.log and check.log not in logs:
                self._problems.add((*place, "log"), f"there is no log '{check.log}'; there are {', '.join(logs)}")
        return sound

    def _look_back(self, where: Location, check: Check) -> None:
        """Recording starts with the step, so what to record must be known by then."""
        step_id, ids = check.looks_back_to, list(self._results)
        if step_id and step_id not in ids:
            self._problems.add(where, f"no earlier step has the id '{step_id}'{suggestion(step_id, ids)}")
        elif step_id:
            target = (source for _, source in expressions.find_computed([check.get, check.namespace, check.labels]))
            used = {word for source in target for word in expressions.field_paths(source)}
            for late in {path.partition(".")[0] for path in used} & set(ids[ids.index(step_id) :]):
                message = f"what to get must be known before step '{step_id}' begins, so it cannot use '{late}'"
                self._problems.add(where, f"{message}; get the kind, and select with 'like' or 'that'")

    def _condition(self, where: Location, source: str, extra: list[str]) -> None:
        self._problems.expression(where, source, self._names + extra)
        for path in expressions.field_paths(source):
            name, field, *_ = [*re.split(r"[.\[]", path), ""]
            if (step := self._results.get(name)) and field and field not in step.result_fields:
                hint = suggestion(field, step.result_fields) or f"; it has {', '.join(step.result_fields)}"
                self._problems.add(where, f"the result of step '{name}' has no '{field}'{hint}")

    def _outcomes(self, outcomes: dict[str, Any]) -> None:
        for name in ("buggy", "fixed"):
            if name not in outcomes and "outcomes" in self._problems.tree:
                self._problems.add(("outcomes",), f"outcome '{name}' is missing")
        for name, raw in outcomes.items():
            if name in (UNRECORDED, "inconclusive", "skipped"):
                self._problems.add(("outcomes", name), f"'{name}' means something else in results; choose another name")
            checks = self._checks(("outcomes", name), raw, [])
            if name == "fixed" and checks and len(checks) == len(listed(raw)) and all(map(_bare_absence, checks)):
                message = "'fixed' is made only of absences, which also hold before anything has happened; add 'for'"
                self._problems.add(("outcomes", name), message)

    def _outcome_name(self, where: Location, name: Any, outcomes: list[str]) -> None:
        if outcomes and isinstance(name, str) and name not in outcomes:
            self._problems.add(where, f"there is no outcome '{name}'{suggestion(name, outcomes)}")

    def _proof(self, raw: Any, outcomes: list[str]) -> None:
        if not self._subject:
            return
        if not raw and not self._subject.follows_cluster:
            self._problems.add(("proof",), f"'proof' must name a build of {self._subject.name} to run")
        for text, outcome in _entries(raw):
            where = ("proof", text)
            self._outcome_name(where, outcome, outcomes)
            try:
                build = builds.parse_build(text, self._subject, self._folder)
            except BadInput as error:
                self._problems.add(where, str(error))
                continue
            self.proof[build] = outcome
            own = self._subject.file and self._subject.file.versions.get(build.value)
            if builds.missing_file(build):
                self.missing[build] = self._problems.at(where, f"'{text}' is neither a version nor a file")
            elif own and not (self._subject.folder / own).exists():
                message = f"the subject's file for {text} is {own}, which does not exist"
                self.missing[build] = self._problems.at(where, message)
            elif self._subject.kind == "manifest" and build.kind == "path":
                self._read(where, text, manifests.read)

    def _known(self, raw: Any, outcomes: list[str]) -> None:
        claims = []
        for outcome, ranges in _entries(raw):
            self._outcome_name(("known", outcome), outcome, outcomes)
            for text in listed(ranges):
                with suppress(ValueError):  # the model reports it
                    claims.append((versions.Range.parse(str(text)), text, outcome))
        claims += [
            (versions.Range.parse(build.value), f"proof {build.label}", outcome)
            for build, outcome in self.proof.items()
            if build.kind == "version" and build.value.count(".") == 2
        ]
        for (first, text, outcome), (second, other_text, other) in itertools.combinations(claims, 2):
            if outcome != other and first.overlaps(second):
                self._problems.add(("known", outcome), f"'{text}' ({outcome}) overlaps '{other_text}' ({other})")


def _names_file(text: str, folder: Path) -> bool:
    """For `delete`, which takes KIND/NAME too."""
    return "/" not in text or (text.endswith(manifests.SUFFIXES) and (folder / text).parent.is_dir())


def _bare_absence(check: Check) -> bool:
    return not check.for_ and ((check.absent and not check.ever) or any(map(_bare_absence, check.any or [])))
