"""What differs between the results of one step on two builds, each difference with checks for either side."""

import re
from collections.abc import Iterator

from kuberepro.drafting.comparing import fields, texts
from kuberepro.drafting.comparing.difference import Check, Difference
from kuberepro.drafting.comparing.observation import Observation
from kuberepro.drafting.comparing.symptoms import Fit, Symptoms
from kuberepro.drafting.comparing.texts import MASK, Printed
from kuberepro.drafting.planning.plan import Step
from kuberepro.scenario.expressions import literal

_CONFIRMATION = re.compile(r"[\w.-]+/\S+ (?:created|configured|unchanged|pruned)")


class Answers:
    """The results of one step on one build, in each of its tries."""

    def __init__(self, step: Step, tries: list[Observation]) -> None:
        self.step = step.id
        self.writes = step.writes
        self.results = [each.results[step.id] for each in tries]
        self.is_command = "exit" in self.results[0]
        self.status_field = "exit" if self.is_command else "code"
        statuses = {each[self.status_field] for each in self.results}
        self.status: int | None = statuses.pop() if len(statuses) == 1 else None  # None if the tries disagree

    @property
    def failed(self) -> bool:
        return self.status is None or not (self.status == 0 if self.is_command else 200 <= self.status < 300)

    @property
    def streams(self) -> dict[str, Printed]:
        """Its texts, by the expression that gives each."""
        if self.is_command:
            return {
                f"{self.step}.{name}": Printed(tuple(each[name] for each in self.results))
                for name in ("stderr", "stdout")
            }
        return {
            f"{self.step}.message": Printed(tuple(each["message"] if self.failed else "" for each in self.results)),
            f'{self.step}.warnings.join("\\n")': Printed(tuple("\n".join(each["warnings"]) for each in self.results)),
        }

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (each.text for each in self.streams.values())))

    @property
    def status_check(self) -> Check:
        return {"that": f"{self.step}.{self.status_field} == {self.status}"}


def of_step(old: Answers, new: Answers, symptoms: Symptoms) -> Iterator[Difference]:
    """A step that fails on the second build, as on the first, shows no fix however its words differ."""
    if old.status is None or new.status is None:
        return
    if old.failed or new.failed:
        if old.status != new.status or old.text != new.text:
            yield _failure(old, new, symptoms)
        return
    for (source, before), after in zip(old.streams.items(), new.streams.values(), strict=True):
        found = list(texts.changes(before, after))
        for change in found[:50]:
            fit = _fit_of_change(change, symptoms, source, is_only_one=len(found) == 1, confirms_a_write=old.writes)
            checks = [
                [side.status_check, *_contains(source, change.parts, index)] for index, side in enumerate((old, new))
            ]
            what = "warning" if "warnings" in source else source.partition(".")[2]
            yield Difference(
                old.step, what, ("\n".join(change.lines[0]), "\n".join(change.lines[1])), (checks[0], checks[1]), fit
            )
    if not old.is_command:
        stored = ([each["object"] for each in side.results] for side in (old, new))
        for field in fields.between(*stored):
            checks = [
                [side.status_check, {"that": field.check(f"{old.step}.object", index)}]
                for index, side in enumerate((old, new))
            ]
            yield Difference(
                old.step, field.place("object"), field.values, (checks[0], checks[1]), symptoms.mentions(*field.terms)
            )


def _contains(source: str, parts: tuple[str | None, str | None], side: int) -> list[Check]:
    own, other = parts[side], parts[1 - side]
    return [
        *([{"that": f"{source}.contains({literal(own)})"}] if own else []),
        *([{"that": f"!{source}.contains({literal(other)})"}] if other else []),
    ]


def _failure(old: Answers, new: Answers, symptoms: Symptoms) -> Difference:
    values = tuple(f"{side.status_field} {side.status}: {side.text}".removesuffix(": ") for side in (old, new))
    if old.failed and new.failed:
        return Difference(old.step, "failure", (values[0], values[1]))
    failing, passing = (old, new) if old.failed else (new, old)
    candidates = [
        (source, index, own, other)
        for (source, own), other in zip(failing.streams.items(), passing.streams.values(), strict=True)
        for index in range(min(len(own.lines), 200))
    ]
    quoted = [
        each for each in candidates if old.failed and symptoms.error_in(each[2].lines[each[1]], but_not_in=new.text)
    ]
    parts = (
        (source, texts.telling_part(own, other, range(index, index + 1)))
        for source, index, own, other in quoted + _errors_first(candidates)
    )
    source, part = next(((source, part) for source, part in parts if part), ("", None))
    if not part:
        return Difference(old.step, "failure", (values[0], values[1]))
    checks = [failing.status_check, {"that": f"{source}.contains({literal(part)})"}], [passing.status_check]
    if quoted:
        fit = Fit.QUOTED_ERROR
    elif old.failed:
        fit = Fit.FAILURE if symptoms.tells_of_a_failure and not _lacks_the_feature(old.text) else Fit.NONE
    else:
        fit = Fit.FAILURE if symptoms.wants_a_failure and not _lacks_the_feature(new.text) else Fit.NONE
    return Difference(old.step, "failure", (values[0], values[1]), checks if old.failed else checks[::-1], fit)


def _errors_first(candidates: list[tuple[str, int, Printed, Printed]]) -> list[tuple[str, int, Printed, Printed]]:
    filled = [each for each in candidates if each[2].lines[each[1]].strip(f" {MASK}")]
    return sorted(filled, key=lambda each: each[2].lines[each[1]].lower().startswith(("warning", "flag ", MASK)))


def _lacks_the_feature(error: str) -> bool:
    """Whether the build is merely too old or too new for the report's command or object."""
    signs = (
        "unknown flag",
        "unknown shorthand",
        "unknown command",
        "unknown field",
        "no matches for kind",
        "resource type",
    )
    return any(sign in error for sign in signs)


def _fit_of_change(
    change: texts.Change, symptoms: Symptoms, source: str, *, is_only_one: bool, confirms_a_write: bool
) -> Fit:
    old, new = change.lines
    if symptoms.error_in("\n".join(old), but_not_in="\n".join(new)):
        return Fit.QUOTED_ERROR

    def only_as(lines: list[str], *, expected: bool) -> bool:
        return any(
            symptoms.quotes(each, as_expected=expected) and not symptoms.quotes(each, as_expected=not expected)
            for each in lines
        )

    if only_as(change.own_lines[0], expected=True) or only_as(change.own_lines[1], expected=False):
        return Fit.NONE  # the builds are the other way round, or this is not the bug
    was_quoted = only_as(old, expected=False)
    changed_words = set(" ".join(old).split()) ^ set(" ".join(new).split())
    keys = [line.partition(":")[0] for line in (*old, *new) if ":" in line[:60]]
    named = symptoms.mentions(*changed_words, *keys)
    is_warning = not source.endswith("stdout")
    if symptoms.actual and not (old and new) and all(map(_CONFIRMATION.fullmatch, (*old, *new))):
        return Fit.IN_TITLE  # one build has passed over an object, which is more than a matter of wording
    if confirms_a_write and not is_warning and named < Fit.IN_TITLE and not only_as(new, expected=True):
        return Fit.NONE  # a transcript has such lines only in passing, and releases reword them
    if only_as(new, expected=True) or (was_quoted and (named > Fit.NONE or is_only_one or len(symptoms.expected) > 2)):
        return Fit.QUOTED_OUTPUT
    return named if symptoms.tells_of_a_warning or not is_warning else Fit.NONE
