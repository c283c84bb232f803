"""Which driver runs a build."""

from kuberepro.scenario import builds
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.subject import Subject
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.drivers.external import ExternalDriver
from kuberepro.subjects.drivers.idle import IdleControllerDriver, IdleToolDriver
from kuberepro.subjects.drivers.in_cluster import InClusterDriver, InstalledDriver
from kuberepro.subjects.drivers.kubernetes import KubernetesDriver
from kuberepro.subjects.drivers.manifest import InstalledManifestDriver, ManifestDriver
from kuberepro.subjects.drivers.processes import ProcessDriver
from kuberepro.subjects.drivers.stand_in import ModelDriver, StandInCommandDriver
from kuberepro.subjects.drivers.tool import ToolDriver
from kuberepro.subjects.sources.choice import source_of
from kuberepro.subjects.sources.image import ImageSource

# By the kind of subject and the build.
_SPECIAL: dict[tuple[str, Build], type[Driver]] = {
    ("manifest", builds.INSTALLED): InstalledManifestDriver,
    ("tool", builds.IDLE): IdleToolDriver,
    ("controller", builds.IDLE): IdleControllerDriver,
    ("controller", builds.INSTALLED): InstalledDriver,
    ("controller", builds.EXTERNAL): ExternalDriver,
}
_ORDINARY: dict[str, type[Driver]] = {"kubernetes": KubernetesDriver, "manifest": ManifestDriver, "tool": ToolDriver}


def driver_for(scenario: Scenario, build: Build, *, kubelet: bool) -> Driver:
    """`kubelet` says whether the case's cluster runs pods."""
    subject = scenario.subject
    driver = (
        _SPECIAL.get((subject.kind, build)) or _ORDINARY.get(subject.kind) or _for_controller(subject, build, kubelet)
    )
    return driver(scenario, build)


def _for_controller(subject: Subject, build: Build, kubelet: bool) -> type[Driver]:
    assert subject.file
    file, source = subject.file, source_of(subject, build)
    if build.stand_in:
        return ModelDriver if file.stand_ins[build.stand_in].model else StandInCommandDriver
    # Where pods run, an image goes into the subject's release or into the Deployments that are installed.
    has_a_place = file.release or (build.image and file.deployments and not file.manifests)
    if not source or (isinstance(source, ImageSource) and kubelet and has_a_place):
        return InClusterDriver
    return ProcessDriver
