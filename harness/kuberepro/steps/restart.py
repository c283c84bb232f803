"""The step `restart`."""

from kuberepro.steps import lifecycle
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.lifecycle import SignalName, StartingStep


class Restart(StartingStep):
    key = "restart"

    restart: str
    """Stops it if it is running, and starts it again. With `build`, that is an upgrade."""
    signal: SignalName = "TERM"
    """As for `stop`."""


def perform(step: Restart, context: Context) -> StepResult:
    if lifecycle.is_running(step, context.sandbox):
        lifecycle.stop(step, step.signal, context)
    return lifecycle.start(step, context)
