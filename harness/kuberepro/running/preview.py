"""What a case would do, told without doing it."""

import shlex
from typing import Any

from kuberepro.base.redaction import Redactor
from kuberepro.running.case import Case
from kuberepro.scenario.manifests import name_of
from kuberepro.subjects import provision


def describe(case: Case, namespace: str | None) -> dict[str, Any]:
    scenario, blank = case.scenario, case.blank_result()
    objects = [*provision.objects_of(scenario, case.build), *scenario.footprint]
    creates = [] if namespace else ["a new Namespace"]
    if provision.runs_in_cluster(scenario.subject, case.build):
        creates += [f"{scenario.subject.name} {case.build.label}"] if case.build.kind != "installed" else []
    else:
        objects = [*scenario.subject.crds, *objects]
    for manifest in objects:
        creates.append(f"{manifest['kind']} {name_of(manifest) or name_of(manifest, 'generateName')}".strip())
    return {
        "case": case.name,
        "expected": blank.expected,
        "evidence": blank.evidence,
        "skip": case.skip,
        "creates": list(dict.fromkeys(creates)),
        "runs": [Redactor().text(shlex.join(step.run)) for step in scenario.file.steps if step.run],
    }
