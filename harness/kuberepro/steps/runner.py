"""Runs a scenario's steps in order."""

import time

from kuberepro.base.errors import BadInput, Cancelled, Inconclusive, Refused, Relocate, Skip
from kuberepro.base.waiting import check_cancelled
from kuberepro.engine.sandbox import Sandbox
from kuberepro.results.record import StepRecord
from kuberepro.scenario import expressions
from kuberepro.scenario.step import Step
from kuberepro.steps import kinds
from kuberepro.steps.context import Context, StepResult


class StepRunner:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._begun: list[Context] = []

    def run_all(self, *, may_skip: bool) -> None:
        """With `may_skip`, a refusal of a step that has `otherwise: skip` skips the case."""
        sandbox = self._sandbox
        for number, step in enumerate(sandbox.scenario.file.steps, 1):
            try:
                self.run(step)
            except Cancelled:
                raise
            except Inconclusive as error:
                record = self._begun[-1].record
                sandbox.health.check_alive()  # a dead component explains more than the request that it broke
                if step.otherwise and may_skip and isinstance(error, Refused):
                    sandbox.health.check_sound()
                    record.status = "skipped"
                    raise Skip(f"step {number} ({record.name}) does not apply here: {error}") from error
                error.args = (f"step {number} ({record.name}): {error}",)
                raise

    def run_cleanup(self) -> None:
        """Runs every step of `cleanup`, and notes those that fail in the result."""
        sandbox = self._sandbox
        file = sandbox.scenario.file
        sandbox.health.stand_down()
        results = sandbox.variables.current()
        for step_id in (step.id for step in file.all_steps if step.id and step.id not in results):
            sandbox.variables.set_result(step_id, {"skipped": True})
        misses = list(sandbox.result.misses)
        for step in file.cleanup:
            name = f"cleanup: {step.name or step.title}"
            try:
                self.run(step.model_copy(update={"name": name}))
            except (Inconclusive, Skip, Relocate, BadInput, OSError) as error:
                self._begun[-1].record.status = "inconclusive"
                sandbox.result.failed_cleanup.append(f"{name}: {error}")
        sandbox.result.misses = misses  # those of a waiting step here have no part in the verdict

    def run(self, step: Step) -> StepResult:
        sandbox = self._sandbox
        record = StepRecord(step.name or step.title, "inconclusive", time.time(), 0)
        self._begun.append(Context(sandbox, record, step.timeout or sandbox.timeouts.default))
        sandbox.result.steps.append(record)
        sandbox.secrecy.step_begins(step, record)
        try:
            return self._perform(step, self._begun[-1])
        finally:
            record.seconds = time.time() - record.started

    def complete_records(self) -> None:
        """Adds what steps in the background have done since their turn. Call it before they are stopped."""
        for context in self._begun:
            if context.transcribe:
                context.record.detail = context.transcribe()

    def _perform(self, step: Step, context: Context) -> StepResult:
        sandbox = self._sandbox
        check_cancelled()
        sandbox.bookmarks.step_begins(step.id)
        wanted = expressions.evaluate(step.when, sandbox.variables.current()) if step.when else True
        if not isinstance(wanted, bool):
            raise Inconclusive(f"'when' gives {wanted!r}, not true or false")
        result = kinds.function_of(step.key)(step, context) if wanted else {}
        sandbox.health.check_may_go_on()
        sandbox.secrecy.step_ends()
        sandbox.propagation.make_kinds_known()
        if step.id:
            sandbox.variables.set_result(step.id, result | {"skipped": not wanted})
        context.record.status = "passed" if wanted else "skipped"
        return result
