"""Proposes outcomes from the differences between two builds that agree with the report."""

from dataclasses import dataclass, field, replace

from kuberepro.drafting.comparing import aftermath
from kuberepro.drafting.comparing.answers import Answers, of_step
from kuberepro.drafting.comparing.difference import Check, Difference
from kuberepro.drafting.comparing.observation import Observation
from kuberepro.drafting.comparing.symptoms import Fit, Symptoms
from kuberepro.drafting.planning.plan import Plan
from kuberepro.scenario.expressions import literal

MAX_DIFFERENCES = 3  # of which outcomes are made


@dataclass(frozen=True)
class Trial:
    """The attempts with one build."""

    build: str  # as `proof` names it
    tries: list[Observation]
    trouble: str | None = None  # why it could not run all the steps


@dataclass
class Comparison:
    versions: tuple[str, str]  # the buggy build, then the fixed one
    differences: list[Difference] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # the steps that fail on both, with what the second said
    may_fail: set[str] = field(default_factory=set)
    unsent: list[str] = field(default_factory=list)  # why a build could not run all the steps
    outcomes: dict[str, list[Check]] = field(default_factory=dict)  # empty if there is nothing to propose
    reason: str = ""  # why these outcomes are proposed, or why none are
    kubernetes: str | None = None  # the version that the user has named for both builds


def conclude(plan: Plan, symptoms: Symptoms, old: Trial, new: Trial) -> Comparison:
    comparison = Comparison((old.build, new.build))
    comparison.unsent = [f"{each.build} cannot run the steps: {each.trouble}" for each in (old, new) if each.trouble]
    if comparison.unsent:
        comparison.reason = "the builds could not be compared"
        return comparison
    pairs = [(Answers(step, old.tries), Answers(step, new.tries)) for step in plan.steps]
    comparison.may_fail = {before.step for before, after in pairs if before.failed or after.failed}
    comparison.refused = {after.step: after.text for before, after in pairs if before.failed and after.failed}
    found = comparison.differences
    found += [each for pair in pairs for each in of_step(*pair, symptoms)]
    finders = aftermath.of_logs, aftermath.of_panics, aftermath.of_objects
    later = [each for find in finders for each in find(old.tries, new.tries, symptoms)]
    # A step that fails on both sides leaves different traces, none of which is a fix.
    found += [replace(each, checks=None) for each in later] if comparison.refused else later

    chosen, comparison.reason = _choose(comparison, symptoms, [_all_text(each) for each in (old, new)])
    if chosen:
        for side, name in enumerate(("buggy", "fixed")):
            checks = [check for each in chosen if each.checks for check in each.checks[side]]
            comparison.outcomes[name] = [check for index, check in enumerate(checks) if check not in checks[:index]]
        comparison.outcomes["fixed"] += _signs_of_work(chosen, [after for _, after in pairs], found)
    return comparison


def _all_text(trial: Trial) -> str:
    seen = trial.tries[0]
    texts = [
        str(result.get(name, ""))
        for result in seen.results.values()
        for name in ("stdout", "stderr", "message", "warnings")
    ]
    statuses = [str(each.get("status", "")) for each in seen.objects.values()]
    return "\n".join([*seen.logs.values(), seen.events, *statuses, *texts])


def _choose(comparison: Comparison, symptoms: Symptoms, texts: list[str]) -> tuple[list[Difference], str]:
    """The differences to make outcomes of, and the reason."""
    usable = [each for each in comparison.differences if each.checks and each.fit]
    best = max((each.fit for each in usable), default=Fit.NONE)
    chosen = [each for each in usable if each.fit == best][
        : 1 if best in (Fit.QUOTED_ERROR, Fit.FAILURE) else MAX_DIFFERENCES
    ]
    old, new = comparison.versions
    if best == Fit.QUOTED_ERROR:
        return chosen, f"only {old} gives the error that the report quotes"
    if symptoms.errors:
        before, after = map(symptoms.error_in, texts)
        line = (before or after or symptoms.errors[0]).line
        if before and not after:
            return [], f"{old} gives the error on line {line}, but {new} fails too, or no check tells them apart"
        if after and not before:
            return [], f"only {new} gives the error on line {line}, so the builds seem to be in the wrong order"
        sides = "both sides" if before else "neither side"
        return [], f"the report's own symptom, on line {line}, appears on {sides}"
    if best == Fit.QUOTED_OUTPUT:
        return chosen, "the difference is in the output that the report quotes"
    if comparison.refused:
        return (
            [],
            f"{next(iter(comparison.refused))} fails on both sides, and the report quotes nothing that settles it",
        )
    if best and best < Fit.BY_IDENTIFIER and symptoms.is_titled_a_failure:
        return [], "the report's own symptom appears on neither side, as it tells of a failure and nothing fails"
    if best:
        return chosen, "the report quotes nothing of this, but its words fit the difference"
    if comparison.differences:
        return [], "the report's own symptom appears on neither side, as nothing that differs fits its words"
    return [], f"nothing differs between {old} and {new}"


def _signs_of_work(chosen: list[Difference], answers: list[Answers], found: list[Difference]) -> list[Check]:
    """Checks that a build which does nothing would miss, for a fix that is so far only the lack of the bug."""
    checks = [check for each in chosen if each.checks for check in each.checks[1]]
    if any(".contains(" in check["that"] and not check["that"].startswith("!") for check in checks):
        return []
    steps = {each.step for each in chosen}
    for answer in sorted(answers, key=lambda each: each.step not in steps):
        stdout = answer.streams.get(f"{answer.step}.stdout")
        if stdout and not answer.failed and (part := stdout.steady_part()):
            return [{"that": f"{answer.step}.stdout.contains({literal(part)})"}]
    if all("for" in check for check in checks):
        later = (
            each.checks[1]
            for each in found
            if each.checks and "get" in each.checks[1][0] and (each.fit or each.what.startswith("status"))
        )
        return next((each for each in later if each[0] not in checks), [])
    return []
