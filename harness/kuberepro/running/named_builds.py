"""The build that a user names. It is exactly what runs, or it is refused."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kuberepro.backends.cluster import Backend
from kuberepro.base import versions
from kuberepro.base.errors import BadFiles, BadInput
from kuberepro.base.files import digest
from kuberepro.running.case import Case
from kuberepro.scenario import builds
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects.drivers.choice import driver_for
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.sources.choice import source_of


def named_build(backend: Backend, scenario: Scenario, text: str, *, from_proof: bool = True) -> Build:
    """A relative path starts from the working directory. With `from_proof`, it may also be how `proof` names one."""
    subject = scenario.subject
    build = builds.parse_build(text, subject, Path.cwd())
    if build.version:
        return replace(_release(backend, scenario, build), is_named=True)
    if from_proof and builds.missing_file(build):
        build = next((each for each in scenario.proof if each.label == text), build)
    if builds.missing_file(build):
        raise BadInput(f"the build '{text}' is neither a version nor a file")
    if build == builds.INSTALLED and subject.is_kubernetes and backend.pinned():
        raise BadInput("'installed' is what a cluster of yours runs; name that cluster with --kubeconfig")
    if build.path:  # a file that cannot be used is refused at once
        driver_for(scenario, build, kubelet=False).objects()
        if source := source_of(subject, build):
            source.fetch(backend.store, build)
    return replace(build, is_named=True)


def _release(backend: Backend, scenario: Scenario, build: Build) -> Build:
    subject, text = scenario.subject, build.label
    if Path(text).exists():
        raise BadInput(f"'{text}' is both a version and a path here; for the path, write ./{text}")
    if text.removeprefix("v") != build.value:
        raise BadInput(
            f"only plain releases can be fetched, and '{text}' is not {build.value}; give a path or an image"
        )
    if subject.is_kubernetes:
        version = backend.resolve(build.value)
    elif source := source_of(subject, build):
        version = source.full_version(backend.store, build.value)
    else:
        return build
    return Build.release(version)


def check_runnable(driver: Driver) -> None:
    """Raises BadInput if the build's file is missing, or if nothing in the scenario would run it."""
    scenario, build = driver.scenario, driver.build
    for each, problem in scenario.missing.items():
        if each.same_as == build.same_as:
            raise BadFiles([problem])
    driver.check_runnable()


def check_agrees_with_options(backend: Backend, named: Sequence[Build]) -> None:
    """For builds of Kubernetes itself: raises BadInput if --k8s or --image asks for anything else."""
    options = backend.options
    if options.image and any(each.image for each in named):
        raise BadInput("--build and --image both choose the node image; give one")
    if not options.k8s or builds.INSTALLED in named:
        return
    wanted = {word.strip() for word in options.k8s.split(",")}
    wanted = {backend.pinned()[-1] if word == "latest" else word for word in wanted}
    unmet = set(wanted)
    for build in named:
        version = build.version or backend.version_of(build.value)
        matching = {
            word for word in wanted if versions.is_version(word) and versions.within(version, versions.plain(word))
        }
        if not matching:
            raise BadInput(f"--build {build.label} and --k8s {options.k8s} both choose Kubernetes; give one")
        unmet -= matching
    if unmet:
        raise BadInput(f"--build chooses Kubernetes, and no build is of --k8s {min(unmet)}; give one")


def check_differ(backend: Backend, baseline: Case, candidate: Case) -> None:
    """Raises BadInput if the candidate is the baseline over again. Only luck could then make it look fixed."""
    same = baseline.build.same_as == candidate.build.same_as
    if (
        not same
        and not baseline.skip
        and not candidate.skip
        and not (baseline.build.version and candidate.build.version)
    ):
        old, new = (sorted(map(digest, case.driver.files(backend, case.spec))) for case in (baseline, candidate))
        same = bool(old) and old == new
    if same:
        raise BadInput(
            f"the candidate {candidate.build.label} is identical to the baseline {baseline.build.label}, "
            "so it cannot have a fix that the baseline lacks"
        )
