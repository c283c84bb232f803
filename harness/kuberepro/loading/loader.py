"""Loads a scenario: parse, expand, validate. Every problem is reported at once, with its file and line."""

from pathlib import Path

from kuberepro.base.errors import BadFiles
from kuberepro.loading.expansion import Expansion
from kuberepro.loading.parsing import parse_scenario
from kuberepro.loading.problems import Problems
from kuberepro.loading.subject_files import SubjectFiles
from kuberepro.loading.validation import Validation
from kuberepro.scenario.model import PAYLOAD_KEYS
from kuberepro.scenario.scenario import Scenario


class Loader:
    """The scenarios of one loader share their subjects."""

    def __init__(self) -> None:
        self._subject_files = SubjectFiles()

    def load(self, path: Path) -> Scenario:
        problems = Problems.of_file(path, PAYLOAD_KEYS, [])
        file = parse_scenario(problems)
        scenario = Expansion(problems, self._subject_files).scenario(file)
        Validation(problems, scenario).run()
        if problems.found:
            raise BadFiles([*problems.found, *scenario.missing.values()])
        return scenario
