"""Which outcome holds. Every doubt counts against `fixed`."""

import time

from kuberepro.base.errors import Inconclusive, Outage
from kuberepro.base.waiting import until
from kuberepro.engine.conditions import Condition, Observer
from kuberepro.engine.history import Glimpse
from kuberepro.engine.sandbox import Sandbox
from kuberepro.results.record import Miss

FIXED = "fixed"

_LAST_PASS = 1  # seconds for the pass in which a `for` or the settle is seen to have ended


def decide(sandbox: Sandbox, settle: float) -> str:
    """Raises Inconclusive unless exactly one outcome holds. Leaves the others' misses in the result."""
    with Observer(sandbox) as observer:
        judge = _Judge(sandbox, observer, settle)
        try:
            outcome = until(judge.look, float("inf"), wake=sandbox.wake, pause=judge.pause)
        finally:
            sandbox.result.misses = judge.misses()
    assert outcome
    for confirm in sandbox.confirmations:
        confirm()
    if outcome == FIXED:
        sandbox.api.call("GET", "/version")  # a step that may fail also fails on a dead cluster
        sandbox.check_alive()
        if sandbox.site.cluster.restarts() != sandbox.restarts_before:
            raise Inconclusive("a control-plane component was restarted during the case")
    return outcome


class _Judge:
    def __init__(self, sandbox: Sandbox, observer: Observer, settle: float) -> None:
        file = sandbox.scenario.file
        self._sandbox = sandbox
        self._observer = observer
        self._rivals = {name: observer.follow(name, checks) for name, checks in file.outcomes.items() if name != FIXED}
        self._fixed = observer.follow(FIXED, file.outcomes[FIXED], strict=True)
        self._live = any(each.live for each in (self._fixed, *self._rivals.values()))
        supervises = len(sandbox.fault_finders) > 1  # a controller or a background step, which may yet crash
        self._settle = settle if self._live or supervises else 0
        self._began = time.monotonic()
        self._grace = self._settle + sum(check.for_ for check in file.checks())
        self._settling = False  # fixed has been seen to hold alone
        self._unread_at = 0.0  # when a rival last could not be read, so that the settle would not have seen it
        self._suspected: list[str] = []
        self._glimpsed: str | None = None  # a rival that held between two passes

    @property
    def _timeout(self) -> float:
        return min(self._sandbox.patience, self._sandbox.longest_wait())

    def look(self) -> str | None:
        faults = self._sandbox.faults()  # before the reads, so that a crash's last words are in its log
        glimpses = self._observer.next_pass()
        fixed = self._fixed.true and not self._fixed.found_nothing()
        self._settling &= fixed
        if rival := self._rival(glimpses, fixed and self._fixed.holds):
            return rival
        if self._suspected:
            return None
        if faults:
            raise Inconclusive(faults[0])
        self._settling = fixed and self._fixed.holds
        # A rival that is waiting out its `for`, or that cannot be read, may yet win.
        contested = any(rival.possible for rival in self._rivals.values())
        if any(rival.unread for rival in self._rivals.values()):
            self._unread_at = self._observer.now
        if self._settling and self._settled_at() <= self._observer.now and not contested:
            return FIXED
        self._give_up_if_due(fixed)
        return None

    def _rival(self, glimpses: list[Glimpse], fixed_holds: bool) -> str | None:
        passing = (name for each in glimpses for name, rival in self._rivals.items() if rival.held_at(each))
        self._glimpsed = self._glimpsed or next(passing, None)
        holding = [name for name, rival in self._rivals.items() if rival.holds]
        holding += [FIXED] if holding and fixed_holds and not self._settling else []
        # Two reads are not one moment, so what rests on several that have just changed must be seen twice.
        several = len({each for name in holding for each in self._condition(name).sources if not each.steady}) > 1
        if several and holding != self._suspected:
            self._suspected = holding
            self._sandbox.wake.set()
            return None
        self._suspected = []
        if len(holding) > 1:
            raise Inconclusive(f"{' and '.join(holding)} hold at once, so the outcomes do not tell them apart")
        return holding[0] if holding else self._glimpsed

    def _condition(self, name: str) -> Condition:
        return self._rivals.get(name, self._fixed)

    def _settled_at(self) -> float:
        return max(self._fixed.since or 0, self._unread_at) + self._settle if self._settle else 0

    def _give_up_if_due(self, fixed: bool) -> None:
        """What was true at the timeout gets the time that it needs."""
        deadline = self._began + self._timeout
        waiting = [self._fixed] * fixed + [rival for rival in self._rivals.values() if rival.true]
        begun = any(each.since is not None and each.since < deadline for each in waiting)
        if not begun and not self._live:
            raise Inconclusive("no outcome holds")
        if self._observer.now <= deadline + (self._grace + _LAST_PASS if begun else 0):
            return
        for name, outcome in {**self._rivals, FIXED: self._fixed}.items():
            if outcome.unread:
                raise Outage(f"what {name} rests on could not be read, so it is neither shown nor ruled out")
        raise Inconclusive(f"no outcome held within {self._timeout:g} s")

    def pause(self) -> float:
        return self._observer.pause(self._settled_at(), self._began + self._timeout)

    def misses(self) -> list[Miss]:
        found = [miss for each in (*self._rivals.values(), self._fixed) for miss in each.misses()]
        if self._fixed.true and self._fixed.found_nothing():
            found.append(
                Miss(FIXED, "all checks", "", "something present, or a 'for'", "true only because something is absent")
            )
        return found
