"""What a case would do, told without doing it."""

import shlex
from typing import Any

from kuberepro.base.redaction import Redactor
from kuberepro.running.case import Case
from kuberepro.scenario.manifests import title_of


def describe(case: Case, namespace: str | None) -> dict[str, Any]:
    scenario, blank = case.scenario, case.blank_result()
    creates = [] if namespace else ["a new Namespace"]
    creates += [*case.driver.preview(), *map(title_of, scenario.footprint)]
    return {
        "case": case.name,
        "expected": blank.expected,
        "evidence": blank.evidence,
        "skip": case.skip,
        "creates": list(dict.fromkeys(creates)),
        "runs": [Redactor().text(shlex.join(step.command)) for step in scenario.file.all_steps if step.command],
    }
