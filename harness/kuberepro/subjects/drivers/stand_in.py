"""A stand-in for a controller: one of our models, or a program of the user's."""

from pathlib import Path

from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.subjects.drivers.controller import ControllerDriver
from kuberepro.subjects.drivers.processes import ProcessDriver
from kuberepro.subjects.installation import Installation
from kuberepro.subjects.models import registry
from kuberepro.subjects.operator import Runnable
from kuberepro.subjects.sources.source import Executable


class ModelDriver(ControllerDriver):
    """Our models keep to the case's namespace."""

    evidence = "stand-in"

    def start(self, sandbox: Sandbox, store: Store) -> None:
        mode = self.build.value
        stand_in, installation = self.file.stand_ins[mode], Installation(sandbox, store, self.stack)
        sandbox.variables.set_build(stand_in.replaces or NO_VERSION)
        installation.install(self.shipped, serves_webhooks=False)
        self.start_scaffolding(sandbox, installation)
        logs = [self.run_model(sandbox, model, mode).log for model in registry.MODELS[stand_in.model or ""]]
        sandbox.logs.add(self.subject.name, lambda: "\n".join(line for log in logs for line in log))


class StandInCommandDriver(ProcessDriver):
    """The command takes the place of the subject's first process."""

    evidence = "stand-in"

    def check_runnable(self) -> None:
        """Its command is all that it consists of."""

    def load(self, store: Store, build: Build) -> Runnable:
        if build != self.build:
            return super().load(store, build)
        stand_in, (name, spec) = self.file.stand_ins[build.value], next(iter(self.subject.processes.items()))
        executable = Executable(Path("/dev/null"), stand_in.replaces or NO_VERSION, "")
        return Runnable({name: (spec.model_copy(update={"command": stand_in.command}), executable)}, self.shipped)
