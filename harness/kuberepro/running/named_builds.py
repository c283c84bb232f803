"""The build that a user names. It is exactly what runs, or it is refused."""

from collections.abc import Sequence
from pathlib import Path

from kuberepro.backends.cluster import Backend
from kuberepro.base import versions
from kuberepro.base.errors import BadFiles, BadInput
from kuberepro.base.files import digest
from kuberepro.running.case import Case
from kuberepro.scenario import builds, inputs
from kuberepro.scenario.builds import Build
from kuberepro.scenario.loading import Scenario
from kuberepro.subjects import executables, provision


def named_build(backend: Backend, scenario: Scenario, text: str, *, from_proof: bool = True) -> Build:
    """A relative path starts from the working directory. With `from_proof`, it may also be how `proof` names one."""
    subject = scenario.subject
    build = builds.parse_build(text, subject, Path.cwd())
    if build.kind == "version":
        return _release(backend, scenario, build)
    if from_proof and builds.missing_file(build):
        build = next((each for each in scenario.proof if each.label == text), build)
    if builds.missing_file(build):
        raise BadInput(f"the build '{text}' is neither a version nor a file")
    if build == builds.INSTALLED and subject.name == "kubernetes" and backend.pinned():
        raise BadInput("'installed' is what a cluster of yours runs; name that cluster with --kubeconfig")
    if build.kind == "path" and subject.file:
        executables.locate(backend.store, subject, build)
    provision.objects_of(scenario, build)
    return build


def _release(backend: Backend, scenario: Scenario, build: Build) -> Build:
    subject, text = scenario.subject, build.label
    if Path(text).exists():
        raise BadInput(f"'{text}' is both a version and a path here; for the path, write ./{text}")
    if text.removeprefix("v") != build.value:
        raise BadInput(
            f"only plain releases can be fetched, and '{text}' is not {build.value}; give a path or an image"
        )
    if subject.name == "kubernetes":
        version = backend.resolve(build.value)
    elif executables.has_executables(subject):
        version = executables.full_version(backend.store, subject, build.value)
    else:
        return build
    return Build("version", version, version)


def check_runnable(scenario: Scenario, build: Build) -> None:
    """Raises BadInput if the build's file is missing, or if nothing in the scenario would run it."""
    subject = scenario.subject
    for each, problem in scenario.missing.items():
        if each.same_as == build.same_as:
            raise BadFiles([problem])
    if build.kind not in ("path", "version") or not subject.file or provision.runs_in_cluster(subject, build):
        return
    if subject.kind == "tool" and not scenario.runs_commands:
        raise BadInput(
            f"{scenario.name} has no step that runs {subject.name}, so the build {build.label} would not run"
        )
    if subject.kind == "controller" and not executables.command_uses(subject, build):
        raise BadInput(f"the command in {subject.path} never uses the build {build.label}; put (( build.path )) in it")


def check_agrees_with_options(backend: Backend, named: Sequence[Build]) -> None:
    """For builds of Kubernetes itself: raises BadInput if --k8s or --image asks for anything else."""
    options = backend.options
    if options.image and any(each.kind == "image" for each in named):
        raise BadInput("--build and --image both choose the node image; give one")
    if not options.k8s or builds.INSTALLED in named:
        return
    wanted = {word.strip() for word in options.k8s.split(",")}
    wanted = {backend.pinned()[-1] if word == "latest" else word for word in wanted}
    unmet = set(wanted)
    for build in named:
        version = build.value if build.kind == "version" else backend.version_of(build.value)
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
    if not same and not baseline.skip and not candidate.skip and "path" in (baseline.build.kind, candidate.build.kind):
        old, new = (sorted(map(digest, _files_of(backend, case))) for case in (baseline, candidate))
        same = bool(old) and old == new
    if same:
        raise BadInput(
            f"the candidate {candidate.build.label} is identical to the baseline {baseline.build.label}, "
            "so it cannot have a fix that the baseline lacks"
        )


def _files_of(backend: Backend, case: Case) -> list[Path]:
    subject, build = case.scenario.subject, case.build
    if subject.kind == "kubernetes":
        return backend.binaries_of(case.spec)
    if build.kind not in ("path", "version") or provision.runs_in_cluster(subject, build):
        return []
    if subject.kind == "manifest":
        return [Path(build.value)]
    return inputs.files_of_program(executables.locate(backend.store, subject, build).path)
