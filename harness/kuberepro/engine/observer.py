"""Reads what checks need, and turns it into the moments that the judge takes."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from kuberepro.engine import checks
from kuberepro.engine.bookmarks import Bookmarks
from kuberepro.engine.bound_checks import (
    BoundCheck,
    BrokenCheck,
    LogCheck,
    MetricsCheck,
    ObjectCheck,
    PastCheck,
    RequestsCheck,
)
from kuberepro.engine.client import Client
from kuberepro.engine.readers import Reader, Reading, Selection
from kuberepro.engine.timeline import Glimpse, Timeline
from kuberepro.engine.variables import Variables
from kuberepro.judge.conditions import Condition, Moment, Truth
from kuberepro.scenario.check import Check
from kuberepro.scenario.expressions import ExpressionError

_WATCHED_PAUSE, _POLLED_PAUSE = 0.5, 0.05


class Observer:
    """The checks share each reader, so that one pass shows them all the same thing."""

    def __init__(
        self,
        client: Client,
        variables: Variables,
        bookmarks: Bookmarks,
        wake: threading.Event,
        read_metrics: Callable[[str], str],
    ) -> None:
        self.checks: list[BoundCheck] = []  # in the order of a moment's truths
        self.values: Mapping[str, Any] = {}  # the variables, as the last pass saw them
        self.readers: dict[Selection, Reader] = {}
        self._client = client
        self._variables = variables
        self._bookmarks = bookmarks
        self._wake = wake
        self._read_metrics = read_metrics
        self._timeline = Timeline()
        self._glimpses: dict[Moment, Glimpse] = {}  # those of the last pass
        self._pass_times = [-math.inf, -math.inf]  # when the last two began

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in self.readers.values():
            reader.close()

    def follow(self, wanted: Sequence[Check], *, strict: bool = False) -> Condition:
        """Adds checks that must all hold. Under `strict`, a `for` that has begun and is broken gets no second try.

        A `for` runs only while all the checks are true, so that an absence counts from when its twin was seen.
        """
        parts = tuple(self._condition(check, strict) for check in wanted)
        return Condition(parts=parts, duration=max(check.for_ for check in wanted), strict=strict)

    def _condition(self, check: Check, strict: bool) -> Condition:
        one_try = strict and check.for_ > 0
        if check.any:
            parts = tuple(self._condition(each, strict) for each in check.any)
            return Condition(parts=parts, either=True, duration=check.for_, strict=strict, one_try=one_try)
        self.checks.append(self._bind(check))
        return Condition(len(self.checks) - 1, duration=check.for_, strict=strict, one_try=one_try)

    def _bind(self, check: Check) -> BoundCheck:
        variables = self._variables
        if check.log:
            return LogCheck(check, variables, self._bookmarks.logs)
        if check.requests:
            return RequestsCheck(check, variables, self._client, self._bookmarks.times.get(check.since or "", 0))
        if check.metrics:
            return MetricsCheck(check, variables, self._read_metrics)
        if not check.get:
            return BoundCheck(check, variables)
        try:
            selection = checks.selection_of(check, variables)
        except ExpressionError as error:
            return BrokenCheck(check, variables, str(error))
        check = check.model_copy(update={"get": selection.get})
        if not check.looks_back_to:
            reader = self.readers.setdefault(selection, Reader(self._client, selection, self._wake))
            return ObjectCheck(check, variables, reader)
        if recording := self._bookmarks.recording(check.looks_back_to, selection):
            return PastCheck(check, variables, recording)
        return BrokenCheck(check, variables, f"it was not recorded from step '{check.looks_back_to}' on")

    @property
    def can_change(self) -> bool:
        return any(each.can_change for each in self.checks)

    def next_pass(self, extra: Mapping[str, Any] | None = None) -> list[Moment]:
        """Reads everything afresh. Gives what happened since the last pass, in order, and then the read itself."""
        began = time.monotonic()
        self.values = values = self._variables.current() | dict(extra or {})
        self._read_readers()
        for each in self.checks:
            each.update(values)
            if each.check.get and isinstance(each.input, Reading):
                self._client.check_reading(each.check, each.input.items)
        self._glimpses = {self._moment_of(each): each for each in self._timeline.catch_up(self.readers.values())}
        moments = list(self._glimpses)
        if not all(reader.covered for reader in self.readers.values()):
            last = self._pass_times[-1]
            moments.append(Moment(last, last, [_between_reads(each) for each in self.checks], between_reads=True))
        absences = frozenset(index for index, each in enumerate(self.checks) if each.is_absence(values))
        self._pass_times = [self._pass_times[-1], began]
        return [*moments, Moment(began, time.monotonic(), [each.truth for each in self.checks], absences=absences)]

    def _read_readers(self) -> None:
        """Two reads are not one moment, so where several have changed, they are read until they agree."""
        for reader in self.readers.values():
            reader.refresh()
        changed = [reader for reader in self.readers.values() if reader.changed]
        for _ in range(3 if len(changed) > 1 else 0):
            before = [reader.reading.versions for reader in changed]
            for reader in changed:
                reader.watch()  # or what the first read saw could be lost
                reader.read_again()
            if before == [reader.reading.versions for reader in changed]:
                break

    def _moment_of(self, glimpse: Glimpse) -> Moment:
        truths, changed = [], set()
        polls = any(each.polled for each in self.checks)
        is_past = any(state.versions != reader.reading.versions for reader, state in glimpse.state.items())
        for index, each in enumerate(self.checks):
            if each.reader and each.reader in glimpse.state:
                truths.append(each.truth_for(glimpse.state[each.reader], self.values))
                # The state that a watch began with is older than the logs and exit statuses of now.
                if is_past and each.reader in glimpse.changed and (glimpse.state[each.reader].from_watch or not polls):
                    changed.add(index)
            else:
                truths.append(_between_reads(each))
        held_back = glimpse.revision <= max(reader.previous.revision for reader in self.readers.values())
        after = self._pass_times[0 if held_back else 1]
        return Moment(after, after, truths, between_reads=True, changed=frozenset(changed))

    def input_at(self, moment: Moment, check: BoundCheck) -> checks.Input:
        """What the check read at one of the last pass's moments."""
        glimpse = self._glimpses.get(moment)
        return glimpse.state.get(check.reader, check.input) if glimpse and check.reader else check.input

    def would_be_true(self, condition: Condition, replaced: Mapping[str, Any]) -> bool:
        """Whether the condition would have been true on the last pass, had some variables had other values."""
        values = {**self.values, **replaced}
        return condition.truth([each.truth_for(each.input, values) for each in self.checks]) is Truth.TRUE

    def pause(self, deadlines: Iterable[float]) -> float:
        """How long until the next pass, unless a watch wakes us. Watches open here, as most checks never need one."""
        for reader in self.readers.values():
            reader.watch()
        watched = all(each.watched and each.reliable for each in self.readers.values())
        longest = _WATCHED_PAUSE if watched and not any(each.polled for each in self.checks) else _POLLED_PAUSE
        left = min((each for each in deadlines if each > self._pass_times[-1]), default=math.inf) - time.monotonic()
        return max(min(left, longest), 0)


def _between_reads(check: BoundCheck) -> Truth:
    """The check's value at a moment since the previous read for which its watch has no state."""
    if not check.reader:
        return check.truth
    return min(check.previous_truth, check.truth) if check.reader.covered else Truth.UNKNOWN
