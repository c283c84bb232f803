"""A scenario as it is run: its file, with its subject, its tools and the files that it names."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, Problem
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import ALL_COMPONENTS, NODE_PROGRAMS
from kuberepro.kube.discovery import defined_by
from kuberepro.scenario import builds, contents, manifests
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.subject import Subject


@dataclass(frozen=True, eq=False)
class Scenario:
    path: Path  # of scenario.yaml
    file: ScenarioFile
    subject: Subject
    proof: dict[builds.Build, str]
    parsed: dict[str, Any]  # the files that steps and proofs name
    tools: dict[str, tuple[Subject, str | None]]  # beside the subject, each with its version if one is named
    missing: dict[builds.Build, Problem] = field(default_factory=dict)  # proof builds whose files are not there
    other_builds: dict[str, builds.Build] = field(default_factory=dict)  # that it runs beside the tested one, by name
    named_files: tuple[str, ...] = ()  # files and folders that it reads, of which some may lie outside its folder
    combination: str = ""  # which values of its matrix it has, such as size=5

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def name(self) -> str:
        return f"{self.folder.name}@{self.combination}" if self.combination else self.folder.name

    @property
    def area(self) -> str:
        """The folder that groups it with others. It is empty for one that lies directly in `scenarios`."""
        above = self.folder.absolute().parent
        return above.name if "scenarios" in above.parent.parts else ""

    @property
    def needs(self) -> list[str]:
        """In words, what it takes beyond a control plane."""
        requires, subject = self.file.requires, self.subject.file
        has_flags = self.file.cluster.flags or self.file.cluster.feature_gates
        is_pulled = subject and subject.image and (requires.real_subject or not subject.stand_ins)
        needs = {
            "pods": requires.pods,
            "own cluster": self.exclusive or has_flags,
            "--pull": is_pulled and all(build.version for build in self.proof) and not (subject and subject.package),
            f"Kubernetes {' or '.join(requires.kubernetes)}": requires.kubernetes,
        }
        return [name for name, is_needed in needs.items() if is_needed]

    def expected(self, build: builds.Build, server: str | None = None) -> str:
        return builds.expected(self.file, self.proof, build, self.subject, server)

    @property
    def runs_commands(self) -> bool:
        return any(step.command for step in self.file.all_steps)

    @property
    def exclusive(self) -> bool:
        """Whether it needs a cluster to itself: it says so, restarts a component, or reads what other cases affect."""
        reads_component = any({check.log, check.metrics} & set(ALL_COMPONENTS) for check in self.file.checks())
        return self.file.cluster.exclusive or reads_component or bool(self.cluster_needs)

    @property
    def pod_logs(self) -> set[str]:
        """The logs that its checks read of pods, as KIND/NAME or KIND/NAME/CONTAINER."""
        return {check.log for check in self.file.checks() if check.log and "/" in check.log}

    @property
    def cluster_needs(self) -> frozenset[Capability]:
        needs = {each for step in self.file.all_steps for each in step.needs}
        if any(check.metrics in ("kube-controller-manager", "kube-scheduler") for check in self.file.checks()):
            needs.add(Capability.COMPONENT_METRICS)
        if any({check.log, check.metrics} & set(NODE_PROGRAMS) for check in self.file.checks()):
            needs.add(Capability.CONTROL_NODES)
        return frozenset(needs)

    @cached_property
    def subject_needs(self) -> frozenset[Ability]:
        needs = {each for step in self.file.all_steps for each in step.subject_needs}
        if self.file.controller.model_dump(exclude_defaults=True):
            needs.add(Ability.CONTROL)
        for check in self.file.checks():
            if check.requests:
                needs.add(Ability.SEE_REQUESTS)
            if check.metrics and check.metrics not in ALL_COMPONENTS:
                needs.add(Ability.READ_METRICS)
        return frozenset(needs)

    @property
    def telltale_crds(self) -> list[dict[str, Any]]:
        """The CRDs by which a cluster shows that it has the subject installed."""
        present = [build for build in self.proof if build not in self.missing]
        of_first_build = self.parsed.get(present[0].label, []) if present else []
        return list(filter(defined_by, [*self.subject.crds, *of_first_build]))

    @cached_property
    def contents(self) -> list[Path]:
        return contents.collect(self.folder, self.named_files)

    @cached_property
    def hash(self) -> str:
        digest = hashlib.sha256()
        for file in self.contents:
            digest.update(f"{file.relative_to(self.folder)}\0".encode() + hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()

    @cached_property
    def footprint(self) -> list[dict[str, Any]]:
        """What it may create, as far as files tell: its steps' objects, and any that its tools could read."""
        trees = [step.creates(self.parsed) for step in self.file.all_steps]
        for file in self.contents if self.runs_commands else ():
            if (
                file.suffix in manifests.SUFFIXES
                and file != self.path
                and str(file.relative_to(self.folder)) not in self.parsed
            ):
                with suppress(BadFiles):  # a chart's templates, say
                    trees.append(documents.read(file))
        return [each for each in manifests.unwrap(trees) if not manifests.flaw(each)]
