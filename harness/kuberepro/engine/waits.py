"""Waiting for checks: the `wait` step, and the repetition of a step with `until`."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from kuberepro.base.errors import Inconclusive, Outage, Refused
from kuberepro.base.waiting import until
from kuberepro.engine import evidence, findings
from kuberepro.engine.health import Health
from kuberepro.engine.observer import Observer
from kuberepro.engine.sandbox import Sandbox
from kuberepro.judge import conditions
from kuberepro.judge.conditions import Condition, Truth
from kuberepro.scenario.check import Check


class Wait:
    """Checks that are followed until they hold."""

    def __init__(self, sandbox: Sandbox, observer: Observer, checks: Sequence[Check]) -> None:
        self.condition = observer.follow(checks)
        self.progress = conditions.begin(self.condition)
        self._sandbox = sandbox
        self._observer = observer
        self._unreadable = False

    def look(self, extra: Mapping[str, Any] | None = None) -> bool:
        """Makes one pass, and tells whether the checks hold."""
        moments = self._observer.next_pass(extra)
        self.progress, self._moment = reduce(conditions.advance, moments, self.progress), moments[-1]
        self._unreadable |= self.progress.truth is Truth.UNKNOWN
        return conditions.holds(self.progress, self._moment.time)

    def failure(self, name: str, message: str) -> Inconclusive:
        """Records how the checks fell short. That is a real "no" only if they could always be read."""
        result = self._sandbox.result
        result.misses = findings.misses(name, self.progress, self._observer, self._moment.time)
        evidence.attach_objects(result, self._observer, self._moment)
        return Outage(f"{message}, and could not always be read") if self._unreadable else Refused(message)


def wait(sandbox: Sandbox, checks: Sequence[Check], timeout: float | None) -> None:
    with sandbox.new_observer() as observer:
        waiting, began, held = Wait(sandbox, observer, checks), time.monotonic(), False

        def over() -> bool:
            nonlocal held, began
            before = time.monotonic()
            if sandbox.health.supervises and sandbox.propagation.make_kinds_known():
                began += time.monotonic() - before
            fault, now = sandbox.health.fault(), time.monotonic()
            held = waiting.look()
            if fault and not held:
                raise fault
            hopeless = not observer.can_change and waiting.progress.truth is not Truth.TRUE
            return held or hopeless or now >= deadline()

        def deadline() -> float:
            return began + sandbox.timeouts.for_wait(timeout) + waiting.condition.duration

        def pause() -> float:
            return observer.pause([deadline(), *conditions.due_times(waiting.progress)])

        until(over, float("inf"), wake=sandbox.wake, pause=pause)
        if not held:
            within = f"did not hold within {sandbox.timeouts.for_wait(timeout):g} s"
            raise waiting.failure("wait", within if observer.can_change else "does not hold")
        accept_expected_failures(sandbox.health, observer, waiting.condition)


def accept_expected_failures(
    health: Health,
    observer: Observer,
    condition: Condition,
    seen_as: Callable[[str | None, dict[str, Any]], Mapping[str, Any]] = lambda name, result: {name or "": result},
) -> None:
    """Forgets the failed steps whose very failure the condition asks for, such as `r.code == 500`.

    A condition asks for it if it is true now, and would not be had the step met some other outage.
    """
    if not health.failed_steps or not observer.would_be_true(condition, {}):
        return
    health.failed_steps = [
        failed
        for failed in health.failed_steps
        if any(observer.would_be_true(condition, seen_as(failed.id, other)) for other in failed.other_failures)
    ]
