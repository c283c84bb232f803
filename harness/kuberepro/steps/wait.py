"""The step `wait`."""

from kuberepro.engine import waits
from kuberepro.engine.checks import describe
from kuberepro.scenario.check import Check, Checks
from kuberepro.scenario.step import Step
from kuberepro.steps.context import Context, StepResult


class Wait(Step):
    key = "wait"

    wait: Checks
    """Waits until all these checks hold."""

    @property
    def title(self) -> str:
        return "wait for " + "; ".join(describe(check) or "any of several" for check in self.wait)

    @property
    def check_lists(self) -> dict[str, list[Check]]:
        return {"wait": self.wait}


def perform(step: Wait, context: Context) -> StepResult:
    waits.wait(context.sandbox, step.wait, context.timeout)
    return {}
