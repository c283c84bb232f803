"""Decides which outcome holds. When in doubt, it never answers `fixed`.

`begin` gives the first state, and `consider` gives the next one for each moment, until a state has a decision.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from kuberepro.judge import conditions
from kuberepro.judge.conditions import Condition, Moment, Progress, Truth, holds

FIXED = "fixed"


@dataclass(frozen=True)
class Rules:
    outcomes: Mapping[str, Condition]  # `fixed`, and its rivals
    settle: float
    grace: float  # how long past the deadline an outcome that was true in time may take to hold
    can_change: bool  # false if the outcomes rest on finished steps alone


@dataclass(frozen=True)
class Circumstances:
    """What is known at a read, apart from the checks."""

    deadline: float
    broken: bool = False  # a process that must be running is not
    doubted: bool = False  # something crashed or failed earlier, so `fixed` cannot be earned
    restarted: bool = False  # we have just restarted a part of the cluster, so the settle starts again


class Ending(Enum):
    OUTCOME = auto()
    AMBIGUOUS = auto()  # several outcomes hold at once
    BROKEN = auto()
    DOUBTED = auto()
    UNREADABLE = auto()  # time ran out, and an outcome could not always be read
    NO_OUTCOME = auto()


@dataclass(frozen=True)
class Decision:
    ending: Ending
    outcomes: tuple[str, ...] = ()  # the one that holds, those that are ambiguous, or those that were unreadable


@dataclass(frozen=True)
class State:
    progress: Mapping[str, Progress]
    settle_from: float | None = None  # since when `fixed` has been true, with every outcome in sight
    fixed_held_alone: bool = False  # at the last read
    gap: bool = False  # since the last read, an outcome was out of sight
    unreadable: frozenset[str] = frozenset()  # the outcomes that were ever out of sight
    decision: Decision | None = None


def begin(rules: Rules) -> State:
    return State({name: conditions.begin(condition) for name, condition in rules.outcomes.items()})


def consider(rules: Rules, state: State, moment: Moment, circumstances: Circumstances) -> State:
    """The state after one more moment."""
    progress = {name: conditions.advance(each, moment) for name, each in state.progress.items()}
    unknown = {name for name, each in progress.items() if each.truth is Truth.UNKNOWN}
    state = replace(state, progress=progress, unreadable=state.unreadable | unknown)
    if unknown or not progress[FIXED].start:
        state = replace(state, settle_from=None)
    if moment.between_reads:
        return replace(state, gap=state.gap or bool(unknown), decision=_brief_rival(state, moment))

    fixed_is_true = progress[FIXED].truth is Truth.TRUE and not conditions.only_absences(progress[FIXED], moment)
    if not fixed_is_true or unknown:
        state = replace(state, settle_from=None)
    elif state.settle_from is None or circumstances.restarted:
        state = replace(state, settle_from=moment.ended)
    fixed_holds = fixed_is_true and holds(progress[FIXED], moment.time)
    decision = _decide(rules, state, moment, circumstances, fixed_holds)
    decision = decision or _give_up(rules, state, moment, circumstances.deadline, fixed_is_true)
    return replace(state, fixed_held_alone=fixed_holds, gap=False, decision=decision)


def _rivals(state: State) -> dict[str, Progress]:
    return {name: each for name, each in state.progress.items() if name != FIXED}


def _brief_rival(state: State, moment: Moment) -> Decision | None:
    """A rival wins between reads only when its own objects change, since the logs that it sees are those of later."""
    for name, rival in _rivals(state).items():
        if holds(rival, moment.time) and not moment.changed.isdisjoint(rival.condition.checks()):
            return Decision(Ending.OUTCOME, (name,))
    return None


def _decide(
    rules: Rules, state: State, moment: Moment, circumstances: Circumstances, fixed_holds: bool
) -> Decision | None:
    holding = [name for name, rival in _rivals(state).items() if holds(rival, moment.time)]
    if holding and fixed_holds and not state.fixed_held_alone:
        holding.append(FIXED)
    if holding:
        return Decision(Ending.OUTCOME if len(holding) == 1 else Ending.AMBIGUOUS, tuple(holding))
    if circumstances.broken:
        return Decision(Ending.BROKEN)
    if not fixed_holds or state.settle_from is None or state.gap:
        return None
    settled = not rules.settle or moment.time >= state.settle_from + rules.settle
    ruled_out = all(rival.truth is Truth.FALSE for rival in _rivals(state).values())
    if not (settled and ruled_out):
        return None
    return Decision(Ending.DOUBTED) if circumstances.doubted else Decision(Ending.OUTCOME, (FIXED,))


def _give_up(rules: Rules, state: State, moment: Moment, deadline: float, fixed_is_true: bool) -> Decision | None:
    """Ends the wait at the deadline. What was true by then gets the time that it needs to hold."""
    candidates = [each for name, each in state.progress.items() if name != FIXED or fixed_is_true]
    began_in_time = any(each.start and each.start.time < deadline for each in candidates)
    if began_in_time and moment.time <= deadline + rules.grace:
        return None
    if not began_in_time and rules.can_change and moment.time <= deadline:
        return None
    if state.unreadable:
        return Decision(Ending.UNREADABLE, tuple(name for name in state.progress if name in state.unreadable))
    return Decision(Ending.NO_OUTCOME)
