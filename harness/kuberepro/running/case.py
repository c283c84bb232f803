"""A case: one scenario, one build, one cluster."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kuberepro.backends.cluster import ClusterSpec
from kuberepro.base import versions
from kuberepro.downloads import packages
from kuberepro.engine.sandbox import Sandbox
from kuberepro.results.record import CONTROL, PULL_HINT, Result, Role
from kuberepro.scenario import builds, manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import tools
from kuberepro.subjects.drivers.choice import driver_for
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.sources.choice import source_of


@dataclass(frozen=True, eq=False)
class Case:
    scenario: Scenario
    build: Build
    backend: str
    spec: ClusterSpec
    settle: float
    repeat: int = 1  # the least number of attempts
    role: Role = ""
    skip: str | None = None  # known before any cluster starts
    solitary: bool = False  # each attempt gets a new cluster
    baseline: str | None = None  # for a candidate: the name of the case that it is compared with
    inspect: Callable[[Sandbox], None] | None = None  # called after the steps of each attempt, as `draft` looks around

    @cached_property
    def driver(self) -> Driver:
        """Tells what the build will do. It is never started, as each attempt has a driver of its own."""
        return driver_for(self.scenario, self.build, kubelet=self.spec.kubelet)

    @property
    def is_control(self) -> bool:
        return self.role == CONTROL

    @cached_property
    def own_crds(self) -> frozenset[str]:
        """The names of the CRDs that each attempt creates, as far as its files tell."""
        objects = [*self.scenario.footprint, *self.driver.objects()]
        return frozenset(manifests.name_of(each) for each in objects if each["kind"] == "CustomResourceDefinition")

    @cached_property
    def subject_crds(self) -> frozenset[str]:
        """The names of the subject's CRDs, which are created once for each cluster."""
        return frozenset(map(manifests.name_of, self.driver.shared_crds))

    @property
    def crds(self) -> frozenset[str]:
        return self.own_crds | self.subject_crds

    @cached_property
    def weight(self) -> float:
        """A guess at its seconds, so that the longest start first."""
        file = self.scenario.file
        seconds = (
            0.1 + sum(check.for_ for check in file.checks()) + sum(step.expected_seconds for step in file.all_steps)
        )
        if self.crds or self.scenario.subject.kind in ("manifest", "controller"):
            seconds += 2  # for the installation
        return seconds

    @property
    def name(self) -> str:
        implied = self.scenario.subject.follows_cluster and self.build.label in ("cluster", self.spec.version)
        parts = (self.spec.version, None if implied else self.build.label, self.role)
        return f"{self.scenario.name}[{'-'.join(filter(None, parts)) or self.backend}]"

    def build_on(self, server: str | None) -> Build:
        """The build, once it is known which version the cluster has."""
        if self.build != builds.CLUSTER or not server:
            return self.build
        return Build.release(
            packages.kubectl_version(server) if self.scenario.subject.is_kubectl else versions.plain(server)
        )

    def programs(self) -> list[tuple[Subject, Build]]:
        """The tools and the subject whose files it needs. Before a cluster starts, its kubectl may not be known."""
        subject, build = self.scenario.subject, self.build_on(self.spec.version)
        found = list(tools.companions(self.scenario, self.spec.version))
        return [*found, (subject, build)] if source_of(subject, build) and not self.driver.needs_kubelet else found

    def is_proof(self, server: str) -> bool:
        return bool(self.role or builds.proved(self.scenario.proof, self.build_on(server), self.scenario.subject))

    def blank_result(self, server: str | None = None) -> Result:
        """The record as it stands before anything has run."""
        scenario, file, version = self.scenario, self.scenario.file, server or self.spec.version
        build = self.build_on(version)
        slug = re.sub(r"[^A-Za-z0-9.]+", "-", self.name)[:100].strip("-")
        return Result(
            id=f"{slug}-{hashlib.sha256(self.name.encode()).hexdigest()[:6]}",
            scenario=scenario.name,
            title=file.title,
            subject=scenario.subject.name,
            backend=self.backend,
            kubernetes=server or (f"v{version}" if version else "unknown"),
            build=build.label,
            evidence=self.driver.evidence,
            expected=self._expected(build, version),
            role=self.role,
            settle=self.settle,
            links=file.links,
            tags=file.tags,
            scenario_hash=scenario.hash,
            path=_path_from_here(scenario.folder),
            hints=self._hints(),
        )

    def _hints(self) -> list[str]:
        subject = self.scenario.subject
        stand_in = subject.file.stand_ins.get(self.build.stand_in or "") if subject.file else None
        if stand_in and stand_in.replaces and subject.file and subject.file.image and not self.build.is_named:
            return [f"{PULL_HINT} {subject.name} from its images, in place of the stand-ins."]
        return []

    def _expected(self, build: Build, server: str | None) -> str:
        recorded = self.scenario.expected(build, server)
        if self.role == "baseline":
            return recorded if recorded in self.scenario.file.outcomes and recorded != "fixed" else "buggy"
        return {CONTROL: "not fixed", "candidate": "fixed"}.get(self.role, recorded)


def _path_from_here(folder: Path) -> str:
    """A path outside the working directory would mean nothing on another machine, and could name its user."""
    here, folder = Path.cwd(), folder.absolute()
    return str(folder.relative_to(here)) if folder.is_relative_to(here) and ".." not in folder.parts else ""
