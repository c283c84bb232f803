"""The step `heal`."""

from collections.abc import Iterator, Mapping

from kuberepro.base.errors import suggestion
from kuberepro.scenario.fields import Location
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.fault import Fault


class Heal(Step):
    key = "heal"

    heal: str
    """Ends the fault with this `id`, and lets through what it held."""

    def problems(self, subject: Subject, earlier: Mapping[str, Step]) -> Iterator[tuple[Location, str]]:
        faults = [name for name, step in earlier.items() if isinstance(step, Fault)]
        if self.heal not in faults:
            yield ("heal",), f"no earlier fault has the id '{self.heal}'{suggestion(self.heal, faults)}"


def perform(step: Heal, context: Context) -> StepResult:
    if fault := context.sandbox.faults.by_id.get(step.heal):  # its `when` may have left it out
        fault.healed.set()
    return {}
