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

# By the kind of subject and the build.
_SPECIAL: dict[tuple[str, Build], type[Driver]] = {
    ("manifest", builds.INSTALLED): InstalledManifestDriver,
    ("tool", builds.IDLE): IdleToolDriver,
    ("controller", builds.IDLE): IdleControllerDriver,
    ("controller", builds.INSTALLED): InstalledDriver,
    ("controller", builds.EXTERNAL): ExternalDriver,
}
_ORDINARY: dict[str, type[Driver]] = {"kubernetes": KubernetesDriver, "manifest": ManifestDriver, "tool": ToolDriver}


def driver_for(scenario: Scenario, build: Build) -> Driver:
    subject = scenario.subject
    driver = _SPECIAL.get((subject.kind, build)) or _ORDINARY.get(subject.kind) or _for_controller(subject, build)
    return driver(scenario, build)


def _for_controller(subject: Subject, build: Build) -> type[Driver]:
    if build.stand_in and subject.file:
        return ModelDriver if subject.file.stand_ins[build.stand_in].model else StandInCommandDriver
    return ProcessDriver if source_of(subject, build) else InClusterDriver
