"""A stand-in for a controller: one of our models, or a program of the user's."""

from pathlib import Path

from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.subjects.drivers.controller import ControllerDriver
from kuberepro.subjects.drivers.processes import ProcessDriver
from kuberepro.subjects.models import registry
from kuberepro.subjects.sources.source import NO_VERSION, Executable


class ModelDriver(ControllerDriver):
    """Our models keep to the case's namespace."""

    evidence = "stand-in"

    def start(self, sandbox: Sandbox, store: Store) -> None:
        self.prepare(sandbox)
        mode = self.build.value
        models = registry.MODELS[self.file.stand_ins[mode].model or ""]
        logs = [self.run_model(sandbox, model, mode).log for model in models]
        sandbox.logs.add(self.subject.name, lambda: "\n".join(line for log in logs for line in log))


class StandInCommandDriver(ProcessDriver):
    evidence = "stand-in"

    def check_runnable(self) -> None:
        """Its command is all that it consists of."""

    def start(self, sandbox: Sandbox, store: Store) -> None:
        self.prepare(sandbox)
        stand_in = self.file.stand_ins[self.build.value]
        self.launch(sandbox, Executable(Path("/dev/null"), stand_in.replaces or NO_VERSION, ""), stand_in.command or [])
