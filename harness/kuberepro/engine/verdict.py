"""Feeds the judge with what the cluster shows, until it has decided."""

import time

from kuberepro.base.errors import Inconclusive, NoOutcome, Outage
from kuberepro.base.waiting import until
from kuberepro.engine import evidence, findings, pod_state
from kuberepro.engine.observer import Observer
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.waits import accept_expected_failures
from kuberepro.judge import conditions, decision
from kuberepro.judge.conditions import Moment, Truth
from kuberepro.judge.decision import FIXED, Circumstances, Ending, Rules
from kuberepro.results.record import Miss

_LAST_PASS = 1  # seconds for the pass in which a `for` or the settle is seen to have ended


def decide(sandbox: Sandbox, settle: float) -> str:
    """The one outcome that holds. Raises Inconclusive if there is none. Leaves the checks' values in the result."""
    with sandbox.new_observer() as observer:
        hearing = _Hearing(sandbox, observer, settle)
        try:
            until(hearing.look, float("inf"), wake=sandbox.wake, pause=hearing.pause)
        finally:
            hearing.record()
        outcome = hearing.outcome()
    sandbox.health.confirm()
    pod_state.check_pods_had_their_chance(sandbox, outcome)
    if outcome == FIXED:
        sandbox.health.check_fit_for_fixed()
    return outcome


class _Hearing:
    """One run of the judge, with the reads and the clock that the judge does not have."""

    def __init__(self, sandbox: Sandbox, observer: Observer, settle: float) -> None:
        file = sandbox.scenario.file
        names = sorted(file.outcomes, key=lambda name: name == FIXED)
        outcomes = {name: observer.follow(file.outcomes[name], strict=name == FIXED) for name in names}
        settle = settle if observer.can_change or sandbox.health.supervises else 0
        grace = settle + sum(check.for_ for check in file.checks()) + _LAST_PASS
        self._rules = Rules(outcomes, settle, grace, observer.can_change)
        self._state = decision.begin(self._rules)
        self._sandbox = sandbox
        self._observer = observer
        self._began = time.monotonic()
        self._moment: Moment | None = None  # the last that the judge saw
        self._fault: Inconclusive | None = None
        self._doubt: Inconclusive | None = None

    @property
    def _deadline(self) -> float:
        return self._began + self._sandbox.timeouts.for_wait()

    def look(self) -> bool:
        """Makes one pass, and tells whether the judge has decided."""
        sandbox, before = self._sandbox, time.monotonic()
        restarted = sandbox.health.supervises and sandbox.propagation.make_kinds_known()
        if restarted:
            self._began += time.monotonic() - before
        self._fault = sandbox.health.fault()  # before the reads, so that a crash's last lines are in its log
        moments = self._observer.next_pass()
        accept_expected_failures(sandbox.health, self._observer, self._rules.outcomes[FIXED])
        self._doubt = sandbox.health.doubt()
        circumstances = Circumstances(self._deadline, bool(self._fault), bool(self._doubt), restarted)
        for moment in moments:
            self._moment, self._state = moment, decision.consider(self._rules, self._state, moment, circumstances)
            if self._state.decision:
                return True
        return False

    def pause(self) -> float:
        due = [moment for each in self._state.progress.values() for moment in conditions.due_times(each)]
        return self._observer.pause([*due, self._deadline, (self._state.settle_from or 0) + self._rules.settle])

    def outcome(self) -> str:
        decided = self._state.decision
        assert decided
        names = " and ".join(decided.outcomes)
        if decided.ending is Ending.OUTCOME:
            return decided.outcomes[0]
        if decided.ending is Ending.BROKEN and self._fault:
            raise self._fault
        if decided.ending is Ending.DOUBTED and self._doubt:
            raise type(self._doubt)(f"the checks of fixed hold, but {self._doubt}")
        if self._doubt:
            raise self._doubt
        if decided.ending is Ending.AMBIGUOUS:
            raise NoOutcome(f"{names} hold at once, so the outcomes do not tell them apart")
        if decided.ending is Ending.UNREADABLE:
            raise Outage(f"what {names} rests on could not be read or watched, so it is neither shown nor ruled out")
        if not self._rules.can_change:
            raise NoOutcome("no outcome holds")
        raise NoOutcome(f"no outcome held within {self._sandbox.timeouts.for_wait():g} s")

    def record(self) -> None:
        """Puts what the verdict rests on into the result."""
        moment, result, observer = self._moment, self._sandbox.result, self._observer
        if not moment:
            return
        result.misses, result.checks = [], []
        for name, progress in self._state.progress.items():
            result.misses += findings.misses(name, progress, observer, moment.time)
            result.checks += findings.records(name, progress.condition, observer, moment)
        fixed = self._state.progress[FIXED]
        if fixed.truth is Truth.TRUE and conditions.only_absences(fixed, moment):
            wanted, actual = "something present, or a 'for'", "true only because something is absent"
            result.misses.append(Miss(FIXED, "all checks", "", wanted, actual))
        evidence.attach_objects(result, observer, moment)
