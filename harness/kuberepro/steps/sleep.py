"""The step `sleep`."""

from kuberepro.base.waiting import until
from kuberepro.scenario.fields import Duration
from kuberepro.scenario.step import Step
from kuberepro.steps.context import Context, StepResult


class Sleep(Step):
    key = "sleep"

    sleep: Duration
    """Waits for a fixed time. Prefer `wait`."""

    @property
    def expected_seconds(self) -> float:
        return self.sleep


def perform(step: Sleep, context: Context) -> StepResult:
    until(context.sandbox.health.check_alive, step.sleep, pause=0.1)
    return {}
