"""The files of a drafted scenario."""

from typing import Any

from kuberepro.drafting import output
from kuberepro.drafting.comparison import Comparison
from kuberepro.drafting.report import Report
from kuberepro.drafting.steps import Steps
from kuberepro.scenario.model import TO_FILL_IN

_PRODUCTS = {"kubernetes": "Kubernetes", "openshift": "OpenShift", "client": "client", "helm": "Helm"}


def stated_versions(report: Report) -> str:
    return ", ".join(f"{_PRODUCTS[name]} {version}" for name, version in report.versions.items())


def files(report: Report, steps: Steps, comparison: Comparison | None) -> dict[str, str]:
    """scenario.yaml comes last, so that a folder is not a scenario until it is whole."""
    manifests = {send.file: output.dump(send.manifest) for send in steps.sends}
    return manifests | {"scenario.yaml": _scenario(report, steps, comparison)}


def _scenario(report: Report, steps: Steps, comparison: Comparison | None) -> str:
    title = report.title or f"{TO_FILL_IN} the symptom, in one line"
    if report.title.startswith((TO_FILL_IN, "((")):
        title = f"Report: {title}"
    head = {
        "title": title,
        "description": f"Reported on {stated_versions(report)}." if report.versions else None,
        "links": report.links,
        "subject": "kubernetes",
        "requires": {"apis": steps.apis} if steps.apis else None,
        "namespace": steps.namespace,
    }
    parts = [output.dump({key: value for key, value in head.items() if value})]
    if comparison and comparison.outcomes:
        old, new = comparison.versions
        parts.append("# Assumed from the order of --k8s: the first version is buggy, and the second is fixed.\n")
        parts.append(output.dump({"proof": {old: "buggy", new: "fixed"}}))
    elif "kubernetes" in report.versions:
        parts.append("# The report's version. `prove` runs each version here, so add one that is fixed.\n")
        parts.append(output.dump({"proof": {report.versions["kubernetes"]: "buggy"}}))
    if steps.sends:
        parts.append(output.dump({"steps": _steps(steps, comparison)}))
    else:
        parts.append("# The report has no complete object, so the steps are yours to write.\nsteps: []\n")
    parts.append(_outcomes(comparison))
    return "".join(parts)


def _steps(steps: Steps, comparison: Comparison | None) -> list[dict[str, Any]]:
    # Until something is known, the last object is taken for the trigger, and the others for set-up that must work.
    may_fail = set() if comparison and comparison.outcomes else {steps.sends[-1].id}
    may_fail |= comparison.may_fail if comparison else set()
    return [
        {"id": send.id, send.action: send.file} | ({"may_fail": True} if send.id in may_fail else {})
        for send in steps.sends
    ]


def _outcomes(comparison: Comparison | None) -> str:
    if comparison and comparison.outcomes:
        outcomes = {name: [{"that": check} for check in checks] for name, checks in comparison.outcomes.items()}
        comment = "# Proposed from what differed. Delete the checks that are not about this bug.\n"
        return comment + output.dump({"outcomes": outcomes})
    wanted = {"buggy": "what shows the bug", "fixed": "what shows the fix, and not only that the bug is absent"}
    return output.dump({"outcomes": {name: [{"that": f"{TO_FILL_IN} {text}"}] for name, text in wanted.items()}})
