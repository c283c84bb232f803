"""From scenarios and options to cases."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kuberepro.backends.choice import resolve_versions
from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.engine.preflight import unmet
from kuberepro.results.record import CONTROL, Role
from kuberepro.running import placement, sampling
from kuberepro.running.case import Case
from kuberepro.running.named_builds import check_agrees_with_options, check_differ, check_runnable, named_build
from kuberepro.scenario import builds, manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects.drivers.choice import driver_for
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.sources.choice import known_versions

STRICT_SETTLE = 10  # seconds, under `prove` and `verify`
PROOF_ATTEMPTS = 3


class Planner:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.options = options = backend.options
        if options.repeat < 1 or options.jobs < 1 or not 0 <= (options.settle or 0) < math.inf:
            raise BadInput("--repeat and --jobs must be at least 1, and --settle a number of seconds")
        self.versions = resolve_versions(backend, options.k8s)

    def run(self, scenarios: Sequence[Scenario]) -> list[Case]:
        one_subject(scenarios, self.options.builds)
        return distinct([case for scenario in scenarios for case in self.cases_of(scenario)])

    def cases_of(self, scenario: Scenario) -> list[Case]:
        chosen = self._named_builds(scenario, from_proof=True) or self._defaults(scenario)
        cases = [self.case(scenario, build, version) for version in self.versions for build in chosen]
        return list({case.name: case for case in cases}.values())

    def prove(self, scenarios: Sequence[Scenario]) -> list[Case]:
        cases = []
        for scenario in scenarios:
            for version in self.versions_for(scenario):
                for build in self._proof_builds(scenario):
                    cases.append(self.case(scenario, build, self._beside(scenario, build, version), "proof"))
                cases += self._control(scenario, version)
        return distinct(cases)

    def verify(self, scenarios: Sequence[Scenario], baseline: str | None) -> list[Case]:
        if not self.options.builds:
            raise BadInput("verify needs the candidate, as --build")
        one_subject(scenarios, self.options.builds)
        cases = []
        for scenario in scenarios:
            candidates = self._named_builds(scenario, from_proof=False)
            if any(each.stand_in for each in candidates):
                raise BadInput("a stand-in says nothing about a release, so it cannot be the candidate")
            for version in self.versions_for(scenario):
                old = None if baseline == "none" else self._baseline(scenario, baseline, version)
                cases += [old] if old else []
                for build in candidates:
                    new = self.case(scenario, build, version, "candidate")
                    if old:
                        check_differ(self.backend, old, new)
                    cases.append(replace(new, baseline=old.name if old else None))
                if old or not self._is_installed(scenario, candidates):
                    cases += self._control(scenario, version)
        return distinct(cases)

    def _named_builds(self, scenario: Scenario, *, from_proof: bool) -> list[Build]:
        named = [named_build(self.backend, scenario, each, from_proof=from_proof) for each in self.options.builds]
        if named and scenario.subject.is_kubernetes:
            check_agrees_with_options(self.backend, named)
        return named

    def _baseline(self, scenario: Scenario, text: str | None, version: str | None) -> Case:
        build = named_build(self.backend, scenario, text) if text else self._default_baseline(scenario)
        return self.case(scenario, build, version, "baseline")

    def _is_installed(self, scenario: Scenario, candidates: Sequence[Build] = ()) -> bool:
        """Whether the cluster runs the subject already, so that it cannot show what happens without it."""
        names = [manifests.name_of(crd) for crd in scenario.telltale_crds]
        swapped_in = self.options.replace_installed and any(each.image for each in candidates)
        return builds.INSTALLED in candidates or swapped_in or bool(names and self.backend.has_installed(names))

    def _control(self, scenario: Scenario, version: str | None) -> list[Case]:
        """A build that does nothing, which must not pass for a fix."""
        acts = scenario.subject.kind in ("tool", "controller")
        return [self.case(scenario, builds.IDLE, version, CONTROL)] if acts else []

    def kubernetes_versions(self) -> list[str]:
        """Every patch that the backend has, or those that --k8s names."""
        if self.options.k8s in (None, "all"):
            return self.backend.pinned()
        return sorted(filter(None, self.versions), key=versions.parse)

    def subject_versions(self, scenario: Scenario) -> list[str]:
        subject = scenario.subject
        if subject.is_kubernetes:
            return self.kubernetes_versions()
        if not subject.file:
            raise BadInput(f"the subject of {scenario.name} is a manifest, which has no versions")
        if len(self.versions) > 1:
            raise BadInput(f"the versions of {subject.name} are searched on one cluster, so --k8s takes one version")
        found = set(known_versions(self.backend.store, subject))
        if not subject.file.package and not subject.file.versions:
            found |= {each.version for each in scenario.proof if each.version}
            stand_ins = () if scenario.file.requires.real_subject else subject.file.stand_ins.values()
            found |= {each.replaces for each in stand_ins if each.replaces}
        return sorted(found, key=versions.parse)

    def at_version(self, scenario: Scenario, version: str) -> Case:
        return self.with_build(scenario, self._runnable(scenario, Build.release(version)))

    def with_build(self, scenario: Scenario, build: Build) -> Case:
        """The case of this build, on the cluster that `prove` would give it."""
        return self.case(scenario, build, self._beside(scenario, build, self.versions_for(scenario)[0]))

    def at_commit(self, scenario: Scenario, commit: str) -> Case:
        if len(self.versions) > 1:
            raise BadInput("commits are searched on one cluster, so --k8s takes one version")
        return self.case(scenario, Build("git", f"git:{commit[:12]}", commit), self.versions_for(scenario)[0])

    def _beside(self, scenario: Scenario, build: Build, version: str | None) -> str | None:
        """A kubectl meets a server of its own version, unless the user names one."""
        if not scenario.subject.is_kubectl or self.options.k8s or not build.version:
            return version
        pinned = self.backend.pinned()
        return (
            versions.newest_matching(build.value, pinned)
            or versions.newest_matching(versions.minor(build.value), pinned)
            or version
        )

    def versions_for(self, scenario: Scenario) -> list[str | None]:
        """Where the user names no version, the newest that the scenario can run on."""
        kubelet = self._has_kubelet(scenario)
        if self.options.k8s or not unmet(scenario.file, self.versions[0], kubelet):
            return self.versions
        fitting = [each for each in self.backend.pinned() if not unmet(scenario.file, each, kubelet)]
        return [fitting[-1]] if fitting else self.versions

    def _has_kubelet(self, scenario: Scenario) -> bool:
        return self.backend.gives_kubelet(scenario.file.requires.pods)

    def _defaults(self, scenario: Scenario) -> list[Build]:
        if scenario.subject.follows_cluster:
            return [builds.CLUSTER]
        if self._is_installed(scenario):
            return [builds.INSTALLED]
        return list(self._proof_builds(scenario))

    def _proof_builds(self, scenario: Scenario) -> Iterator[Build]:
        return (self._runnable(scenario, build) for build in scenario.proof)

    def _default_baseline(self, scenario: Scenario) -> Build:
        for build, outcome in scenario.proof.items():
            if outcome == "buggy":
                return self._runnable(scenario, build)
        raise BadInput(f"{scenario.name} has no buggy build under 'proof'; give --baseline")

    def _runnable(self, scenario: Scenario, build: Build) -> Build:
        """A proof version gives way to its stand-in if it needs pods where none can run, or an image but no --pull."""
        file = scenario.subject.file
        if not file or not build.version or scenario.file.requires.real_subject:
            return build
        driver = self._driver(scenario, build)
        cannot_run = driver.needs_kubelet and not (file.release and self._has_kubelet(scenario))
        if cannot_run or driver.waits_for_pull(self.backend.store):
            for name, stand_in in file.stand_ins.items():
                replacement = Build("stand-in", f"stand-in:{name}", name)
                if stand_in.replaces == build.version and not self._driver(scenario, replacement).refuses():
                    return replacement
        return build

    def _driver(self, scenario: Scenario, build: Build) -> Driver:
        return driver_for(scenario, build, kubelet=self._has_kubelet(scenario))

    def case(self, scenario: Scenario, build: Build, version: str | None, role: Role = "") -> Case:
        file, subject, backend = scenario.file, scenario.subject, self.backend
        driver = self._driver(scenario, build)
        check_runnable(driver)
        skip, own = driver.refuses(), None
        if build.stand_in and file.requires.real_subject:
            skip = f"needs a real build of {subject.name}, as no stand-in models this bug"
        if not skip and driver.waits_for_pull(backend.store):
            skip = f"needs an image of {subject.name}, which is downloaded only with --pull"
        if subject.is_kubernetes and build.version:
            try:
                version = backend.resolve(build.value)
            except BadInput as error:
                version, skip = build.value, str(error)
        elif subject.is_kubernetes and (build.path or build.image):
            version, own = None, build.value
        spec = replace(self._spec(scenario, version, own), routes_services=driver.may_serve_webhooks)
        # A subject can be kept after the run only if it needs no proxy or server of ours.
        needs_us = driver.is_supervised and any(step.outlasts_its_turn for step in file.all_steps)
        spec = replace(spec, fresh=role != "" or (needs_us and self.options.keep_on_failure))
        least = {"proof": PROOF_ATTEMPTS, "baseline": sampling.SIGHTINGS, "candidate": sampling.candidate_attempts()}
        repeat = max(self.options.repeat, file.repeat, least[role]) if role in least else self.options.repeat
        settle = max(file.settle, STRICT_SETTLE) if role else file.settle
        case = Case(
            scenario,
            build,
            backend.name,
            spec,
            settle=settle if self.options.settle is None else self.options.settle,
            repeat=1 if role == CONTROL else repeat,
            role=role,
            skip=skip or unmet(file, version, spec.kubelet) or backend.refuses(spec),
        )
        return placement.place(case, backend)

    def _spec(self, scenario: Scenario, version: str | None, own: str | None) -> ClusterSpec:
        needs, kubelet = scenario.file.cluster, self._has_kubelet(scenario)
        gates = {}
        for name, value in needs.feature_gates.items():
            if value in ("true", "false"):
                gates[name] = value
            elif versions.within(version or self.backend.version_of(own), value):
                gates[name] = "true"
        flags = {
            component: {name.lstrip("-"): value for name, value in each.items()}
            for component, each in needs.flags.items()
        }
        return ClusterSpec(
            version,
            own,
            needs.start,
            tuple(sorted(gates.items())),
            tuple((component, tuple(sorted(each.items()))) for component, each in sorted(flags.items())),
            kubelet=kubelet,
            nodes=needs.nodes if kubelet and needs.nodes > 1 else 0,
            exclusive=scenario.exclusive,
            needs=scenario.cluster_needs,
        )


def one_subject(scenarios: Sequence[Scenario], named: Sequence[str]) -> None:
    subjects = sorted({scenario.subject.name for scenario in scenarios})
    if set(named) - {"installed"} and len(subjects) > 1:
        raise BadInput(
            f"--build is a build of one subject, and these scenarios have {', '.join(subjects)}; choose with --subject"
        )


def distinct(cases: list[Case]) -> list[Case]:
    """Each case once, ready to run beside the others."""
    return placement.keep_rival_crds_apart(list({case.name: case for case in cases}.values()))
