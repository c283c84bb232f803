"""The step `fault`."""

import signal
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Self

from pydantic import Field, model_validator

from kuberepro.base.errors import Inconclusive
from kuberepro.engine.faults import ActiveFault
from kuberepro.kube.discovery import NoSuchKind
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.fields import Duration, Location
from kuberepro.scenario.request_filter import RequestFilter
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject
from kuberepro.steps.context import Context, StepResult


class FaultRule(RequestFilter):
    """Which of the subject's requests go wrong, and how. It needs one of `code`, `delay`, `hold` and `kill`."""

    code: int | None = None
    """They get this HTTP error, and do not reach the server."""
    delay: Duration = 0
    """They wait this long first. It can go with `code`."""
    hold: bool = False
    """They wait until a `heal` step. On a watch, its events wait, also if the watch is already open."""
    kill: bool = False
    """They succeed, and the subject is killed before it gets the answer. A later step can start it again."""
    times: int | None = Field(default=None, ge=1)
    """How many requests it applies to, at most."""
    after: int = Field(default=0, ge=0)
    """How many matching requests pass first. For `kill`, only those that succeed count."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.code is not None or self.delay, self.hold, self.kill))) != 1:
            raise ValueError("a fault needs one of code, delay, hold and kill; only code and delay go together")
        if self.code is not None and (self.code < 400 or self.code not in list(HTTPStatus)):
            raise ValueError(f"{self.code} is not an HTTP error, such as 409, 429 or 500")
        return self


class Fault(Step):
    key = "fault"
    result_fields = ("fired",)

    fault: FaultRule
    """From now on, the subject's matching requests go wrong. If none ever does, the case is inconclusive."""

    @property
    def title(self) -> str:
        effects = self.fault.model_dump(include={"code", "delay", "hold", "kill"}, exclude_defaults=True)
        words = (key if value is True else f"{key} {value:g}" for key, value in effects.items())
        return f"fault on {self.fault} ({', '.join(words)})"

    @property
    def subject_needs(self) -> frozenset[Ability]:
        return frozenset({Ability.INJECT_FAULTS, Ability.CONTROL} if self.fault.kill else {Ability.INJECT_FAULTS})

    @property
    def outlasts_its_turn(self) -> bool:
        return True

    def problems(self, subject: Subject, earlier: Mapping[str, Step]) -> Iterator[tuple[Location, str]]:
        if subject.kind != "controller":
            yield ("fault",), f"a fault comes between a controller and the server, and {subject.name} is no controller"


def perform(step: Fault, context: Context) -> StepResult:
    sandbox, rule, controls = context.sandbox, step.fault, context.sandbox.controls
    try:
        matcher = sandbox.client.matcher(rule, sandbox.variables)
    except NoSuchKind as error:  # a mistake in the scenario, which must not count as the build's "no"
        raise Inconclusive(str(error)) from error
    fault = ActiveFault(matcher, rule.code, rule.delay, rule.hold, times=rule.times, after=rule.after)
    if rule.kill and controls:
        fault.kill = lambda: controls.stop(sandbox.scenario.subject.name, signal.SIGKILL, 0)
    sandbox.faults.add(fault, step.id)

    def confirm_it_fired() -> None:
        if not fault.fired:
            raise Inconclusive(f"the {step.title} never fired, so the outcome says nothing about it")

    # A build that does nothing fires no fault, and must still be caught if it passes for fixed.
    if not (controls and controls.does_nothing):
        sandbox.health.confirm_later(confirm_it_fired)
    if step.id:
        sandbox.variables.follow(step.id, lambda: {"fired": fault.fired}, {"fired": 0})
    context.transcribe = lambda: f"fired {fault.fired} time(s)"
    return {"fired": 0}
