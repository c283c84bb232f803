"""What the drivers share whose controller runs outside the cluster: its files, and our models beside it."""

from contextlib import ExitStack, suppress

from kuberepro.base.errors import BadInput
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.installation import Installation
from kuberepro.subjects.models import registry
from kuberepro.subjects.models.loop import Loop, Reconciler
from kuberepro.subjects.shipped import Shipped


class ControllerDriver(Driver):
    def __init__(self, scenario: Scenario, build: Build) -> None:
        super().__init__(scenario, build)
        assert self.subject.file
        self.file = self.subject.file
        self.stack = ExitStack()  # closes when it stops

    @property
    def shipped(self) -> Shipped:
        """Its files, as far as they can be told before the build is fetched."""
        stand_in = self.file.stand_ins.get(self.build.stand_in or "")
        return Shipped.of(self.scenario, self.build.version or (stand_in and stand_in.replaces) or NO_VERSION)

    @property
    def shared_crds(self) -> tuple[Object, ...]:
        with suppress(BadInput):  # that is reported when they are needed
            return tuple(self.shipped.crds())
        return self.subject.crds

    def preview(self) -> list[str]:
        entries = (each if isinstance(each, str) else each.chart for each in self.file.manifests)
        return [*super().preview(), *(f"the objects in {entry}" for entry in entries)]

    def stop(self) -> None:
        self.stack.close()

    def start_scaffolding(self, sandbox: Sandbox, installation: Installation) -> None:
        for name in self.file.scaffolding if installation.owns_crds else ():
            model, description = registry.SCAFFOLDING[name]
            self.run_model(sandbox, model, "")
            sandbox.result.scaffolding.append(description)

    def run_model(self, sandbox: Sandbox, kind: type[Reconciler], mode: str) -> Reconciler:
        model = kind(sandbox.client.api, sandbox.namespace, mode)
        sandbox.health.supervise(self.stack.enter_context(Loop(model)).fault)
        return model
