"""The step `stop`."""

from kuberepro.base.errors import Inconclusive
from kuberepro.steps import lifecycle
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.lifecycle import LifecycleStep, SignalName


class Stop(LifecycleStep):
    key = "stop"
    result_fields = ("exit",)

    stop: str
    """Stops the subject, one of its processes, or a component such as `kube-apiserver`. That is not a crash."""
    signal: SignalName = "TERM"
    """TERM, INT or KILL. A subject that is still running at the step's timeout is killed."""


def perform(step: Stop, context: Context) -> StepResult:
    if not lifecycle.is_running(step, context.sandbox):
        raise Inconclusive(f"{step.stop} is not running")
    return {"exit": lifecycle.stop(step, step.signal, context)}
