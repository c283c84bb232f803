"""The step `process`."""

from collections.abc import Iterator
from pathlib import Path

from kuberepro.scenario.expressions import as_text
from kuberepro.scenario.fields import Text
from kuberepro.scenario.step import NamedFile
from kuberepro.steps.command import Command, CommandStep, Invocation
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.fallible import carry_out


class Process(CommandStep):
    key = "process"

    process: str
    """Runs the real `oc process --local` on a Template file. The List of objects is in `stdout` and `json`."""
    parameters: dict[str, Text] = {}
    """The Template's parameters."""

    def named_files(self, folder: Path) -> Iterator[NamedFile]:
        yield NamedFile(("process",), self.process, "anything")

    @property
    def command(self) -> list[str]:
        return ["oc", "process", "--local", "--output=json", f"--filename={self.process}"]

    @property
    def tools(self) -> tuple[str, ...]:
        return ("oc",)


def perform(step: Process, context: Context) -> StepResult:
    def invocation() -> Invocation:
        parameters = context.sandbox.variables.fill(step.parameters)
        return Invocation([*step.command, *(f"--param={name}={as_text(value)}" for name, value in parameters.items())])

    return carry_out(step, context, Command(step, context, invocation))
