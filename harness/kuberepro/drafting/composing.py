"""The files of a drafted scenario."""

import textwrap
from typing import TYPE_CHECKING, Any

from kuberepro.base import versions
from kuberepro.drafting import output
from kuberepro.drafting.planning.plan import Plan, Step
from kuberepro.drafting.planning.selection import Held
from kuberepro.drafting.report import Report
from kuberepro.scenario.model import TO_FILL_IN

if TYPE_CHECKING:
    from kuberepro.drafting.comparing.comparison import Comparison

_PRODUCTS = {"kubernetes": "Kubernetes", "openshift": "OpenShift", "client": "client", "helm": "Helm"}
_VERSION_OF = {"kubernetes": "kubernetes", "kubectl": "client", "oc": "client", "helm": "helm"}  # by subject
_FOLLOW_THE_CLUSTER = ("kubernetes", "kubectl")


def stated_versions(report: Report) -> str:
    return ", ".join(f"{_PRODUCTS[name]} {version}" for name, version in report.versions.items())


def files(report: Report, plan: Plan, comparison: "Comparison | None") -> dict[str, str]:
    """scenario.yaml comes last, so that a folder is not a scenario until it is whole."""
    title = report.title or f"{TO_FILL_IN} the symptom, in one line"
    if report.title.startswith((TO_FILL_IN, "((")):
        title = f"Report: {title}"
    head = {
        "title": title,
        "description": f"Reported on {stated_versions(report)}." if report.versions else None,
        "links": report.links,
    }
    outcomes = comparison.outcomes if comparison else {}
    # Until something is known, the last step is taken for the trigger, and the others for set-up that must work.
    may_fail = {step.id for step in plan.steps[-1:] if not outcomes} | (comparison.may_fail if comparison else set())
    server = comparison.kubernetes if comparison else None
    parts = [_head(head, plan, server), _proof(report, plan, comparison), _steps(plan, may_fail), _outcomes(outcomes)]
    return plan.files | {"scenario.yaml": "".join(parts)}


def trial_files(plan: Plan) -> dict[str, str]:
    """A scenario in which every step may fail, and whose outcome is known beforehand."""
    ending = {"proof": {"0.0.1": "buggy"}, "outcomes": {"buggy": "true", "fixed": "false"}}
    steps = _steps(plan, {step.id for step in plan.steps})
    return plan.files | {"scenario.yaml": _head({"title": "A draft"}, plan, None) + steps + output.dump(ending)}


def _head(head: dict[str, Any], plan: Plan, server: str | None) -> str:
    requires = {
        "kubernetes": server if server and versions.is_version(server) else None,
        "apis": plan.apis,
        "pods": plan.runs_pods,
    }
    requires = {key: value for key, value in requires.items() if value}
    head = head | {"subject": plan.subject, "requires": requires, "namespace": plan.namespace}
    return output.dump({key: value for key, value in head.items() if value})


def _proof(report: Report, plan: Plan, comparison: "Comparison | None") -> str:
    if comparison and comparison.outcomes:
        old, new = comparison.versions
        comment = (
            "# Assumed from the order in which they were named: the first build is buggy, and the second is fixed.\n"
        )
        return comment + output.dump({"proof": {old: "buggy", new: "fixed"}})
    version = report.versions.get(_VERSION_OF.get(plan.subject, ""), "")
    if version and not (plan.subject == "kubectl" and not version.startswith("1.")):  # the client may have been oc
        comment = "# The report's version. `prove` runs each version here, so add one that is fixed.\n"
        return comment + output.dump({"proof": {version: "buggy"}})
    if plan.subject in _FOLLOW_THE_CLUSTER:
        return ""
    return output.dump({"proof": {f"{TO_FILL_IN} a build of {plan.subject} that has the bug": "buggy"}})


def _steps(plan: Plan, may_fail: set[str]) -> str:
    entries = [_comment(each) if isinstance(each, Held) else _step(each, may_fail) for each in plan.items]
    if any(isinstance(each, Step) for each in plan.items):
        return "".join(["steps:\n", *entries])
    return "".join(
        ["# The report has nothing that can be run as it is, so the steps are yours to write.\nsteps: []\n", *entries]
    )


def _step(step: Step, may_fail: set[str]) -> str:
    keys = ({"id": step.id} if step.id else {}) | step.keys
    return output.dump([keys | ({"may_fail": True} if step.id in may_fail else {})])


def _comment(held: Held) -> str:
    """YAML knows more line breaks than the newline, and any of them would end a comment."""
    text = f"Review line {held.line} of the report. It is not run, as {' '.join(held.reason.split())}.\n"
    text += textwrap.indent(held.text[:2000].rstrip(), "  ")
    lines = ("".join(each if each.isprintable() else " " for each in line) for line in text.split("\n"))
    return "".join(f"# {line}".rstrip() + "\n" for line in lines)


def _outcomes(outcomes: dict[str, Any]) -> str:
    if outcomes:
        return "# Proposed from what differed. Read them before you trust a proof.\n" + output.dump(
            {"outcomes": outcomes}
        )
    wanted = {"buggy": "what shows the bug", "fixed": "what shows the fix, and not only that the bug is absent"}
    return output.dump({"outcomes": {name: [{"that": f"{TO_FILL_IN} {text}"}] for name, text in wanted.items()}})
