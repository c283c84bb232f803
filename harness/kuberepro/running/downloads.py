"""What a run is about to download, so that it can say so first."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kuberepro.backends.cluster import Backend
from kuberepro.downloads import packages
from kuberepro.downloads.store import DryRun
from kuberepro.running.attempt import TROUBLES
from kuberepro.running.case import Case
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import executables


def announcement(backend: Backend, cases: Sequence[Case]) -> str | None:
    """A sentence with the total size of the programs that the cache lacks, or None if nothing will be fetched."""
    if backend.store.offline:
        return None
    dry_run = _look_for_programs(backend, [case for case in cases if not case.skip])
    if not dry_run.missing:
        return None
    sizes = dry_run.sizes()
    known = [size for size in sizes if size is not None]
    files = f"{len(sizes)} file{'' if len(sizes) == 1 else 's'}"
    total = f"{sum(known) / 2**20:.1f} MiB"
    if not known:
        total = "of unknown size"
    elif len(known) < len(sizes):
        total += f" and {len(sizes) - len(known)} of unknown size"
    images = " Container images are not counted." if backend.starts_clusters and backend.kubelet else ""
    return f"Downloading {files}, {total}, into {dry_run.root}.{images}"


def _look_for_programs(backend: Backend, cases: Sequence[Case]) -> DryRun:
    """Errors are left for the case that needs the program to report."""
    backend = copy.copy(backend)
    backend.store = dry_run = DryRun(progress=backend.store.progress)
    for spec in {case.spec for case in cases}:
        with suppress(*TROUBLES):
            backend.prefetch(spec)
    programs = {(each.path, version): each for case in cases for each, version in _programs_of(case)}
    for (_, version), subject in programs.items():
        with suppress(*TROUBLES):
            executables.locate(dry_run, subject, Build("version", version, version))
    return dry_run


def _programs_of(case: Case) -> Iterator[tuple[Subject, str]]:
    """Its tools and its subject, each with its version. Without the server's version, its kubectl cannot be told."""
    server = case.spec.version
    for tool, version in case.scenario.tools.values():
        if version:
            yield tool, version
        elif server and tool.name == "kubectl":
            yield tool, packages.kubectl_version(server)
    build = case.build_on(server)
    if build.kind == "version" and executables.has_executables(case.scenario.subject):
        yield case.scenario.subject, build.value
