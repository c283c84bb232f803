"""What the drivers share whose controller runs outside the cluster: its CRDs, and our models beside it."""

from contextlib import ExitStack

from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects import installing
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.models import registry
from kuberepro.subjects.models.loop import Loop, Reconciler


class ControllerDriver(Driver):
    def __init__(self, scenario: Scenario, build: Build) -> None:
        super().__init__(scenario, build)
        assert self.subject.file
        self.file = self.subject.file
        self._loops = ExitStack()

    @property
    def shared_crds(self) -> tuple[Object, ...]:
        return self.subject.crds

    def stop(self) -> None:
        self._loops.close()

    def prepare(self, sandbox: Sandbox, *, external: bool = False) -> None:
        """Installs the subject's CRDs, and starts its scaffolding."""
        if installing.install_crds(sandbox.environment, self.subject, external=external):
            for model, description in (registry.SCAFFOLDING[name] for name in self.file.scaffolding):
                self.run_model(sandbox, model, "")
                sandbox.result.scaffolding.append(description)
        for crd in self.subject.crds:
            sandbox.client.note_crd(crd)

    def run_model(self, sandbox: Sandbox, kind: type[Reconciler], mode: str) -> Reconciler:
        model = kind(sandbox.client.api, sandbox.namespace, mode)
        sandbox.health.supervise(self._loops.enter_context(Loop(model)).fault)
        return model
