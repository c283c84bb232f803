"""The subject `manifest`, whose build is a file of objects, or the CRDs that a cluster already has."""

from pathlib import Path

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import Outage, Refused, Skip
from kuberepro.base.files import digest
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.results.record import StepRecord
from kuberepro.scenario import manifests
from kuberepro.steps import create
from kuberepro.steps.context import Context
from kuberepro.subjects import installing
from kuberepro.subjects.drivers.driver import Driver


class ManifestDriver(Driver):
    def objects(self) -> list[Object]:
        if self.build in self.scenario.proof:
            return list(self.scenario.parsed[self.build.label])
        return manifests.read(Path(self.build.value))

    def files(self, backend: Backend, spec: ClusterSpec) -> list[Path]:
        return [Path(self.build.value)]

    def start(self, sandbox: Sandbox, store: Store) -> None:
        step = create.Create.model_validate({"create": self.objects()})
        unreported = StepRecord("", "inconclusive", 0, 0)
        try:
            create.perform(step, Context(sandbox, unreported, self.scenario.file.timeout))
        except (Refused, Outage) as failure:
            failure.args = (f"the build {self.build.label} could not be created: {failure}",)
            raise
        sandbox.result.digests["manifest"] = digest(Path(self.build.value))


class InstalledManifestDriver(Driver):
    def start(self, sandbox: Sandbox, store: Store) -> None:
        wanted = self.scenario.telltale_crds
        if not wanted or len(installing.served(sandbox.environment, wanted)) < len(wanted):
            raise Skip("the manifest's CRDs are not installed on this cluster")
