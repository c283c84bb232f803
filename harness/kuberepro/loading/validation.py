"""The third stage: checks the expressions, and how the parts of a scenario fit together."""

import itertools
import re

from kuberepro.backends.cluster import TESTED
from kuberepro.base import documents, versions
from kuberepro.base.errors import suggestion
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import ALL_COMPONENTS, ALL_PROGRAMS, NODE_PROGRAMS
from kuberepro.loading import item_patterns
from kuberepro.loading.binding import Binding
from kuberepro.loading.expansion import UNKNOWN_SUBJECT
from kuberepro.loading.parsing import BrokenStep
from kuberepro.loading.problems import Origin, Problems
from kuberepro.results.record import UNRECORDED
from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.check import Check
from kuberepro.scenario.fields import Location
from kuberepro.scenario.model import TO_FILL_IN
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.step import Step
from kuberepro.steps.lifecycle import StartingStep
from kuberepro.steps.upgrade import Upgrade

_POD_LOG = re.compile(r"[\w.]+/[a-z0-9][a-z0-9.-]*(/[a-z0-9-]+)?")


class Validation:
    def __init__(self, problems: Problems, scenario: Scenario, matrix: Binding | None) -> None:
        self._matrix = matrix
        self._problems = problems
        self._scenario = scenario
        self._file = scenario.file
        self._earlier_steps: dict[str, Step] = {}  # by id

    def run(self) -> None:
        self._controller()
        for index, step in enumerate(self._file.steps):
            self._step(("steps", index), step)
        self._outcomes()
        for index, step in enumerate(self._file.cleanup):
            self._step(("cleanup", index), step)
        self._proof()
        self._known()
        self._known_by_kubernetes()
        self._upgrade()
        self._node_programs()

    @property
    def _variables(self) -> list[str]:
        return ["ns", "cluster", "build", *self._earlier_steps]

    def _is_faulty(self, key: str) -> bool:
        """Whether a key could not be parsed, so that nothing follows from its default."""
        return key in self._problems.tree and key not in self._file.model_fields_set

    def _controller(self) -> None:
        settings, subject = self._file.controller, self._scenario.subject
        if subject is UNKNOWN_SUBJECT or any(isinstance(step, BrokenStep) for step in self._file.steps):
            return
        if settings.model_dump(exclude_defaults=True) and subject.kind != "controller":
            self._problems.add(("controller",), f"'controller' is for a controller, and {subject.name} is none")
            return
        starts = [step for step in self._file.steps if isinstance(step, StartingStep) and step.concerns_subject]
        # Its arguments are computed when it starts, so they can use the steps that come before that.
        before = itertools.takewhile(lambda step: step not in starts, self._file.steps if settings.is_manual else [])
        variables = [*self._variables, "webhook", "metrics", *(step.id for step in before if step.id)]
        self._problems.computed_values(("controller",), settings.model_dump(), variables)
        if settings.is_manual and not starts:
            self._problems.add(("controller", "start"), f"no step starts {subject.name}; add 'start: {subject.name}'")
        if settings.first_build and not any(step.build == TESTED for step in starts):
            message = f"the tested build would never run; add a step {{restart: {subject.name}, build: tested}}"
            self._problems.add(("controller", "start"), message)

    def _step(self, where: Location, step: Step) -> None:
        self._problems.computed_values(where, step.inputs(), [*self._variables, *step.own_variables])
        if self._scenario.subject is not UNKNOWN_SUBJECT:
            for below, message in step.problems(self._scenario.subject, self._earlier_steps):
                self._problems.add((*where, *below), message)
        for below, manifest in step.inline_manifests():
            if flaw := manifests.flaw(manifest):
                self._problems.add((*where, *below), flaw)
        for named in step.named_files(self._scenario.folder):
            self._computed_values_in(named.name, where)
        if step.when:
            self._condition((*where, "when"), step.when, [])
        if step.id is not None:
            self._id((*where, "id"), step.id)
            self._earlier_steps[step.id] = step
        for key, checks in step.check_lists.items():
            self._checks((*where, key), checks, ["self", *step.result_fields] if key == "until" else [])

    def _id(self, where: Location, name: str) -> None:
        if name in self._earlier_steps and self._problems.origin_of(where).used_by:
            self._problems.add(where, f"id '{name}' is taken; give the 'use' step an id, which is put before this one")
        elif name in self._earlier_steps or expressions.reserved(name) or (self._matrix and name == "matrix"):
            self._problems.add(where, f"id '{name}' is taken, by an earlier step or by CEL")
        elif not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            self._problems.add(where, f"id '{name}' must be letters, digits and _")

    def _computed_values_in(self, name: str, where: Location) -> None:
        """Checks the expressions in a file, or in a folder's files, that the part of the scenario at `where` names."""
        if name not in self._scenario.parsed:
            return
        path, parsed = self._scenario.folder / name, self._scenario.parsed[name]
        if not self._matrix and not any(expressions.find_computed(parsed)):
            return
        used_by = self._problems.origin_of(where).used_by
        for file in manifests.files_below(path) if path.is_dir() else [path]:
            for tree in documents.read(file):
                in_file = Problems(file, tree, self._problems.found, Origin(file, tree, (), used_by))
                bound = self._matrix.apply(tree, in_file.add, is_payload=True) if self._matrix else tree
                in_file.computed_values((), bound, self._variables)

    def _checks(self, where: Location, checks: list[Check], extra_variables: list[str]) -> None:
        for index, check in enumerate(checks):
            at = (*where, index)
            self._checks((*at, "any"), check.any or [], extra_variables)
            self._problems.computed_values(at, check.inputs(), self._variables)
            if check.that and not check.that.startswith(TO_FILL_IN):
                self._condition((*at, "that"), check.that, extra_variables + check.own_variables)
            self._look_back(at, check)
            self._what_it_reads(at, check)

    def _what_it_reads(self, where: Location, check: Check) -> None:
        subject = self._scenario.subject
        if subject is UNKNOWN_SUBJECT:
            return
        logs = list(dict.fromkeys([*ALL_COMPONENTS, subject.name, *subject.process_names]))
        if check.log and check.log not in logs and not _POD_LOG.fullmatch(check.log):
            message = f"there is no log '{check.log}'; there are {', '.join(logs)}, and pod/NAME or deployment/NAME"
            self._problems.add((*where, "log"), message)
        if check.requests and subject.kind != "controller":
            self._problems.add((*where, "requests"), f"'requests' are a controller's, and {subject.name} is none")
        for key, message in item_patterns.problems(check):
            self._problems.add((*where, "like", key), message)
        with_metrics = [*ALL_PROGRAMS, *subject.process_names]
        if check.metrics and check.metrics not in with_metrics:
            message = f"there are no metrics of '{check.metrics}'; there are those of {', '.join(with_metrics)}"
            self._problems.add((*where, "metrics"), message)
        elif check.metrics in subject.process_names and not subject.uses("metrics.port"):
            message = f"to serve its metrics where we can read them, {subject.name} must be given (( metrics.port ))"
            self._problems.add((*where, "metrics"), message)

    def _look_back(self, where: Location, check: Check) -> None:
        """Recording starts with the step, so what to record must be known by then."""
        step_id, ids = check.looks_back_to, list(self._earlier_steps)
        if step_id and step_id not in ids:
            self._problems.add(where, f"no earlier step has the id '{step_id}'{suggestion(step_id, ids)}")
        elif step_id:
            target = (source for _, source in expressions.find_computed([check.get, check.namespace, check.labels]))
            used = {word for source in target for word in expressions.field_paths(source)}
            for late in {path.partition(".")[0] for path in used} & set(ids[ids.index(step_id) :]):
                message = f"what to get must be known before step '{step_id}' begins, so it cannot use '{late}'"
                self._problems.add(where, f"{message}; get the kind, and select with 'like' or 'that'")

    def _condition(self, where: Location, source: str, extra_variables: list[str]) -> None:
        self._problems.expression(where, source, self._variables + extra_variables)
        for path in expressions.field_paths(source):
            name, field, *_ = [*re.split(r"[.\[]", path), ""]
            step = self._earlier_steps.get(name)
            if not step or not field or isinstance(step, BrokenStep):
                continue
            fields = (*step.result_fields, "skipped")
            if field not in fields:
                hint = suggestion(field, fields) or f"; it has {', '.join(fields)}"
                self._problems.add(where, f"the result of step '{name}' has no '{field}'{hint}")

    def _outcomes(self) -> None:
        outcomes = self._file.outcomes
        for name in ("buggy", "fixed"):
            if name not in outcomes and "outcomes" in self._problems.tree:
                self._problems.add(("outcomes",), f"outcome '{name}' is missing")
        for name, checks in outcomes.items():
            if name in (UNRECORDED, "inconclusive", "skipped"):
                self._problems.add(("outcomes", name), f"'{name}' means something else in results; choose another name")
            self._checks(("outcomes", name), checks, [])
        if "fixed" in outcomes and all(map(_bare_absence, outcomes["fixed"])):
            message = "'fixed' is made only of absences, which also hold before anything has happened; add 'for'"
            self._problems.add(("outcomes", "fixed"), message)

    def _outcome_name(self, where: Location, name: str) -> None:
        outcomes = self._file.outcomes
        if outcomes and name not in outcomes:
            self._problems.add(where, f"there is no outcome '{name}'{suggestion(name, outcomes)}")

    def _proof(self) -> None:
        file, subject = self._file, self._scenario.subject
        if subject is UNKNOWN_SUBJECT or self._is_faulty("proof"):
            return
        if not file.proof and not subject.follows_cluster:
            self._problems.add(("proof",), f"'proof' must name a build of {subject.name} to run")
        for text, outcome in file.proof.items():
            self._outcome_name(("proof", text), outcome)
            self._computed_values_in(text, ("proof",))
        if file.open and "fixed" in file.proof.values():
            self._problems.add(("open",), "'open' says that no fix exists, but 'proof' names a fixed build")

    def _known(self) -> None:
        claims = []
        for outcome, entries in self._file.known.items():
            self._outcome_name(("known", outcome), outcome)
            plain = (text for entry in entries if not entry.kubernetes for text in entry.versions)
            claims += [(versions.Range.parse(text), text, outcome) for text in plain]
        claims += [
            (versions.Range.parse(build.version), f"proof {build.label}", outcome)
            for build, outcome in self._scenario.proof.items()
            if build.version and build.version.count(".") == 2
        ]
        for (first, text, outcome), (second, other_text, other) in itertools.combinations(claims, 2):
            if outcome != other and first.overlaps(second):
                self._problems.add(("known", outcome), f"'{text}' ({outcome}) overlaps '{other_text}' ({other})")

    def _known_by_kubernetes(self) -> None:
        known = self._file.known.items()
        entries = [(entry, outcome) for outcome, each in known for entry in each if entry.kubernetes]
        if entries and self._scenario.subject.is_kubernetes:
            self._problems.add(("known",), "the subject is Kubernetes itself, so give its versions as plain ranges")
        for (first, outcome), (second, other) in itertools.combinations(entries, 2):
            on_one_server = _overlap(first.kubernetes, second.kubernetes)
            if outcome != other and on_one_server and _overlap(first.versions, second.versions):
                message = f"an entry of {outcome} overlaps one of {other}, in both 'versions' and 'kubernetes'"
                self._problems.add(("known", outcome), message)

    def _node_programs(self) -> None:
        file = self._file
        has_flags = not file.cluster.flags.keys().isdisjoint(NODE_PROGRAMS)
        is_named = has_flags or Capability.CONTROL_NODES in self._scenario.cluster_needs
        if is_named and not file.requires.pods and not self._is_faulty("requires"):
            message = "the kubelet and kube-proxy run only for a scenario that says 'requires: {pods: true}'"
            self._problems.add(("requires",), message)

    def _upgrade(self) -> None:
        steps = self._file.steps
        if self._is_faulty("cluster") or any(isinstance(step, BrokenStep) for step in steps):
            return
        reaches_tested = any(isinstance(step, Upgrade) and step.upgrade == TESTED for step in steps)
        if reaches_tested != (self._file.cluster.start is not None):
            self._problems.add(("cluster", "start"), "cluster.start and a step 'upgrade: tested' go together")


def _overlap(first: list[str], second: list[str]) -> bool:
    return any(versions.Range.parse(one).overlaps(versions.Range.parse(other)) for one in first for other in second)


def _bare_absence(check: Check) -> bool:
    return not check.for_ and ((check.absent and not check.ever) or any(map(_bare_absence, check.any or [])))
