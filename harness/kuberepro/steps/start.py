"""The step `start`."""

from kuberepro.base.errors import Inconclusive
from kuberepro.steps import lifecycle
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.lifecycle import StartingStep


class Start(StartingStep):
    key = "start"

    start: str
    """Starts the subject, one of its processes or a component that is stopped, and returns when it is ready."""


def perform(step: Start, context: Context) -> StepResult:
    context.sandbox.health.check_alive()
    if not lifecycle.is_stopped(step, context.sandbox):
        raise Inconclusive(f"{step.start} is running already; stop it first, or use restart")
    return lifecycle.start(step, context)
