"""The downloads of a run: announcing them, and fetching them ahead."""

import copy
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from kuberepro.backends.cluster import Backend
from kuberepro.base.errors import Skip
from kuberepro.downloads.store import DryRun
from kuberepro.running.attempt import TROUBLES
from kuberepro.running.case import Case
from kuberepro.subjects.sources import choice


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
    images = " Container images are not counted." if "image" in backend.own_options else ""
    return f"Downloading {files}, {total}, into {dry_run.root}.{images}"


def prefetch(backend: Backend, cases: Sequence[Case]) -> list[str]:
    """Downloads what the cases need. Gives the reasons for which some will be skipped, such as a missing platform."""
    store = backend.store
    jobs: list[Callable[[], object]] = [partial(backend.prefetch, spec) for spec in {case.spec for case in cases}]
    jobs += [partial(choice.fetch, store, *each) for each in {each for case in cases for each in case.programs()}]
    jobs += [partial(case.driver.prefetch, store) for case in cases]

    def reason_to_skip(job: Callable[[], object]) -> str | None:
        try:
            job()
        except Skip as reason:
            return str(reason)
        return None

    with ThreadPoolExecutor(4) as threads:
        return sorted({reason for reason in threads.map(reason_to_skip, jobs) if reason})


def _look_for_programs(backend: Backend, cases: Sequence[Case]) -> DryRun:
    """Notes the programs that the cache lacks. Errors are left for the case that needs the program to report."""
    backend = copy.copy(backend)
    backend.store = dry_run = DryRun(progress=backend.store.progress)
    for spec in {case.spec for case in cases}:
        with suppress(*TROUBLES):
            backend.prefetch(spec)
    programs = set()
    for case in cases:
        with suppress(*TROUBLES):
            programs.update(case.programs())
    for subject, build in programs:
        with suppress(*TROUBLES):
            if build.version:
                choice.fetch(dry_run, subject, build)
    return dry_run
