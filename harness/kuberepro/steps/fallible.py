"""What steps share whose failure can be a result (`may_fail`), and that can be repeated (`until`)."""

from typing import Any, Protocol

from kuberepro.base.errors import Inconclusive, Outage
from kuberepro.base.waiting import until
from kuberepro.engine import waits
from kuberepro.kube.discovery import UnknownKind
from kuberepro.scenario.check import Check, Checks
from kuberepro.scenario.step import Step
from kuberepro.steps.context import Context, StepResult

Outcome = tuple[StepResult, Inconclusive | None]  # a result, and how the step failed if it did


class FallibleStep(Step):
    """Steps that send requests or run a command also take these."""

    may_fail: bool = False
    """A refusal or a non-zero exit status is a result to check, and does not end the case."""
    until: Checks | None = None
    """Repeats the step until these checks hold. They see the step's own result as `self`, and its fields by name."""

    @property
    def check_lists(self) -> dict[str, list[Check]]:
        return {"until": self.until} if self.until else {}


class Action(Protocol):
    """The work of such a step, which can be done more than once."""

    def perform(self) -> Outcome: ...

    def go_on_after(self, failure: Inconclusive | None, result: StepResult) -> None:
        """Remembers an outage that does not end the case."""

    def transcript(self) -> str:
        """What was sent and received the last time."""


def carry_out(step: FallibleStep, context: Context, action: Action) -> StepResult:
    """Does the action once, or until the step's checks hold."""
    if step.until:
        return _repeat(step, context, action)
    result, failure = _perform(action, context)
    if failure and not step.may_fail:
        raise failure
    action.go_on_after(failure, result)
    return result


def _perform(action: Action, context: Context) -> Outcome:
    try:
        return action.perform()
    finally:
        context.record.detail = action.transcript()


def _repeat(step: FallibleStep, context: Context, action: Action) -> StepResult:
    sandbox = context.sandbox
    result: StepResult = {}
    failure: Inconclusive | None = None
    outage: Outage | None = None  # the last one that any try met

    def seen_as(step_id: str | None, own: StepResult) -> dict[str, Any]:
        """The variables by which the checks see a step's result."""
        if step_id == step.id:
            return {**own, "self": own, step_id or "self": own}
        return {step_id or "": own}

    with sandbox.new_observer() as observer:
        waiting = waits.Wait(sandbox, observer, step.until or [])

        def attempt() -> bool:
            nonlocal result, failure, outage
            sandbox.health.check_alive()
            try:
                result, failure = _perform(action, context)
            except UnknownKind as error:
                failure = error
                return False
            if isinstance(failure, Outage):
                outage = failure
            return waiting.look(seen_as(step.id, result))

        if not until(attempt, context.timeout, pause=0.05):
            message = f"'until' did not hold within {context.timeout:g} s"
            if not result and failure:
                raise type(failure)(f"{message}: {failure}")
            timed_out = waiting.failure(context.record.name, message)
            raise Outage(f"{message}, and met an outage: {outage}") if outage else timed_out
        action.go_on_after(failure, result)
        waits.accept_expected_failures(sandbox.health, observer, waiting.condition, seen_as)
    return result
