"""Loads a scenario: parse, expand, validate. Every problem is reported at once, with its file and line."""

from dataclasses import replace
from pathlib import Path

from kuberepro.base.errors import BadFiles
from kuberepro.loading import matrix
from kuberepro.loading.binding import Binding
from kuberepro.loading.expansion import Expansion
from kuberepro.loading.parsing import parse_scenario
from kuberepro.loading.problems import Problems
from kuberepro.loading.shared_steps import SharedSteps
from kuberepro.loading.subject_files import SubjectFiles
from kuberepro.loading.validation import Validation
from kuberepro.scenario.model import PAYLOAD_KEYS, STEP_LISTS
from kuberepro.scenario.scenario import Scenario


class Loader:
    """The scenarios of one loader share their subjects."""

    def __init__(self) -> None:
        self._subject_files = SubjectFiles()

    def load(self, path: Path) -> list[Scenario]:
        """One scenario for each combination of the file's matrix."""
        of_file = Problems.of_file(path, PAYLOAD_KEYS, [])
        combinations = matrix.combinations(of_file)
        if of_file.found:
            raise BadFiles(of_file.found)
        scenarios: list[Scenario] = []
        for label, values in combinations.items():
            try:
                scenario = self._load_one(
                    Problems(path, of_file.tree, []), Binding("matrix", values) if label else None
                )
            except BadFiles as error:
                if not scenarios:
                    raise
                raise BadFiles(each.with_remark(f"with {label}") for each in error.problems) from error
            scenarios.append(replace(scenario, combination=label))
        return scenarios

    def _load_one(self, problems: Problems, values: Binding | None) -> Scenario:
        tree = {key: value for key, value in problems.tree.items() if key != "matrix"}
        if values:
            tree = values.apply(tree, problems.add)
        shared = SharedSteps(problems, values)
        for section in STEP_LISTS:
            if isinstance(tree.get(section), list):
                tree[section] = shared.expand(section, tree[section])
        if problems.found:  # steps or values are missing, so any further problem may only follow from that
            raise BadFiles(problems.found)
        file = parse_scenario(problems, tree)
        scenario = Expansion(problems, self._subject_files, values).scenario(file, shared.files)
        Validation(problems, scenario, values).run()
        if values and isinstance(lists := problems.tree["matrix"], dict) and not problems.found:
            for key in (each for each in lists if each not in values.used):
                problems.add(("matrix", key), f"nothing reads matrix.{key}, so its cases would all be the same")
        if problems.found:
            raise BadFiles([*problems.found, *scenario.missing.values()])
        return scenario
