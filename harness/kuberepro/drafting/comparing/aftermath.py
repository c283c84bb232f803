"""What differs between two builds once the steps are over and the controllers have acted."""

import re
from collections.abc import Iterator

from kuberepro.drafting.comparing import fields, texts
from kuberepro.drafting.comparing.difference import Difference
from kuberepro.drafting.comparing.observation import Observation
from kuberepro.drafting.comparing.symptoms import Fit, Symptoms
from kuberepro.drafting.comparing.texts import MASK, Printed
from kuberepro.scenario.expressions import literal

STEADY = "3s"  # how long a state must last that a controller may still change
SILENCE = "5s"  # how long an error must stay out of a log or the events


def of_objects(old: list[Observation], new: list[Observation], symptoms: Symptoms) -> Iterator[Difference]:
    """What differs once the controllers have acted. Objects with generated names are only counted."""
    sides = old, new
    names = [set.intersection(*(set(each.objects) for each in side)) for side in sides]
    for name in sorted(names[0] & names[1]):
        for field in fields.between(*([each.objects[name] for each in side] for side in sides)):
            # The fixed build may pass through the buggy state on its way.
            checks = (
                [{"get": name, "that": field.check("self", 0), "for": STEADY}],
                [{"get": name, "that": field.check("self", 1)}],
            )
            yield Difference(
                name,
                field.place("self").removeprefix("self."),
                field.values,
                (checks[0], checks[1]),
                symptoms.mentions(*field.terms),
            )
    for kind in sorted({name.partition("/")[0] for side in sides for name in side[0].objects}):
        counts = [{sum(name.startswith(f"{kind}/") for name in each.objects) for each in side} for side in sides]
        if (
            counts[0] != counts[1]
            and len(counts[0]) == len(counts[1]) == 1
            and kind not in ("configmaps", "serviceaccounts")
        ):
            before, after = counts[0].pop(), counts[1].pop()
            # Every count is passed on the way to a higher one.
            was, now = ({"get": kind, "that": f"size(items) == {count}", "for": STEADY} for count in (before, after))
            yield Difference(kind, "count", (before, after), ([was], [now]), symptoms.counts(kind.partition(".")[0]))


def of_logs(old: list[Observation], new: list[Observation], symptoms: Symptoms) -> Iterator[Difference]:
    """An error that the report quotes, which only the first build has in a log or in its events."""
    for name in ("events", *(each for each in old[0].logs if all(each in other.logs for other in (*old, *new)))):
        before, after = (Printed(tuple(each.logs.get(name, each.events) for each in side)) for side in (old, new))
        if not symptoms.error_in(before.tries[0], but_not_in="\n".join(after.tries)):
            continue
        lines = (masked for line in before.tries[0].split("\n") if symptoms.error_in(masked := texts.masked(line)))
        pieces = (piece.strip()[-200:] for line in lines for piece in line.split(MASK) if symptoms.error_in(piece))
        if not (part := next((each for each in pieces if before.always_has(each) and after.never_has(each)), None)):
            continue
        if name == "events":
            reading, holds = {"get": "events"}, f"items.exists(e, e.message.contains({literal(part)}))"
        else:
            reading, holds = {"log": name}, f"self.contains({literal(part)})"
        checks = [reading | {"that": holds}], [reading | {"that": f"!{holds}", "for": SILENCE}]
        yield Difference(name, "message", (part, None), checks, Fit.QUOTED_ERROR)


def of_panics(old: list[Observation], new: list[Observation], symptoms: Symptoms) -> Iterator[Difference]:
    """A panic that only the first build logs, for a report that tells of one without quoting it."""
    for name in old[0].logs if symptoms.is_titled_a_crash else ():
        before, after = (Printed(tuple(each.logs.get(name, "") for each in side)) for side in (old, new))
        panic = re.search(r"(?:panic: |runtime error: )[a-z ]{10,80}", before.tries[0])
        if panic and before.always_has(panic[0]) and after.never_has("panic"):
            holds = f"self.contains({literal(panic[0])})"
            checks = [{"log": name, "that": holds}], [{"log": name, "that": f"!{holds}", "for": SILENCE}]
            yield Difference(name, "panic", (panic[0], None), checks, Fit.FAILURE)
