"""Checks followed over time. A condition is true at a moment, and holds once it has been true for long enough."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum


class Truth(IntEnum):
    """Ordered, so that `min` is "and" and `max` is "or"."""

    FALSE = 0
    UNKNOWN = 1  # it could not be read
    TRUE = 2


@dataclass(frozen=True, eq=False)
class Moment:
    """What every check showed at one time. Checks are known by their position in `truths`."""

    time: float  # when the reads began; for a moment between reads, when the last read known to precede it began
    ended: float  # when the reads ended
    truths: Sequence[Truth]
    between_reads: bool = False  # a state that a watch reported, or a stretch that no watch covered
    changed: frozenset[int] = frozenset()  # between reads: the checks whose objects changed at this moment
    absences: frozenset[int] = frozenset()  # the checks that would also be true with nothing there at all


@dataclass(frozen=True)
class Condition:
    """One check, or a group of conditions of which all or, with `either`, one must be true."""

    check: int | None = None
    parts: tuple["Condition", ...] = ()
    either: bool = False
    duration: float = 0  # how long it must be true without a break
    strict: bool = False  # for `fixed`: a stretch that was not seen is a break
    one_try: bool = False  # once it has begun and turned false, it stays false

    def checks(self) -> Iterator[int]:
        if self.check is not None:
            yield self.check
        for part in self.parts:
            yield from part.checks()

    def truth(self, truths: Sequence[Truth]) -> Truth:
        """Its value for these values of the checks, leaving time aside."""
        if self.check is not None:
            return truths[self.check]
        return (max if self.either else min)(part.truth(truths) for part in self.parts)


@dataclass(frozen=True)
class Progress:
    """How a condition stands after some moments."""

    condition: Condition
    parts: tuple["Progress", ...]
    truth: Truth = Truth.FALSE
    start: Moment | None = None  # the read since which it has been true
    used_up: bool = False  # it had one try, and that failed


def begin(condition: Condition) -> Progress:
    return Progress(condition, tuple(map(begin, condition.parts)))


def advance(progress: Progress, moment: Moment) -> Progress:
    """The progress after one more moment. Only a read can start the time, but any moment can break it."""
    condition, start = progress.condition, progress.start
    if progress.used_up:
        return progress
    parts = tuple(advance(part, moment) for part in progress.parts)
    if condition.check is not None:
        truth = moment.truths[condition.check]
    else:
        truth = (max if condition.either else min)(part.truth for part in parts)
    if start and _breaks(condition, truth, moment) and moment.time >= start.time:
        return Progress(condition, parts, truth, used_up=condition.one_try and truth is Truth.FALSE)
    if not start and truth is Truth.TRUE and not moment.between_reads:
        start = moment
    return replace(progress, parts=parts, truth=truth, start=start)


def _breaks(condition: Condition, truth: Truth, moment: Moment) -> bool:
    if truth is Truth.UNKNOWN and moment.between_reads:
        return condition.strict
    return truth is not Truth.TRUE


def holds(progress: Progress, now: float) -> bool:
    """Whether it is true, and it and its parts have been so for their durations."""
    condition = progress.condition
    if progress.truth is not Truth.TRUE:
        return False
    if condition.duration and not (progress.start and now >= progress.start.ended + condition.duration):
        return False
    if condition.check is not None:
        return True
    return (any if condition.either else all)(holds(part, now) for part in progress.parts)


def only_absences(progress: Progress, moment: Moment) -> bool:
    """Whether a true condition would also be true with nothing there, and has no duration to give that a meaning."""
    condition = progress.condition
    if condition.one_try:
        return False
    if condition.check is not None:
        return condition.check in moment.absences
    return all(only_absences(part, moment) for part in progress.parts if part.truth is Truth.TRUE)


def due_times(progress: Progress) -> Iterator[float]:
    """When the durations that are running will be over."""
    if progress.start:
        yield progress.start.ended + progress.condition.duration
    for part in progress.parts:
        yield from due_times(part)
