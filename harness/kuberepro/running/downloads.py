"""The downloads of a run: announcing them, and fetching them ahead."""

import copy
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import partial

from kuberepro.backends.cluster import Backend
from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.base.scheduling import awaited
from kuberepro.downloads.store import DryRun, Store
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


def check_ahead(store: Store, cases: Sequence[Case]) -> None:
    """Raises BadInput for a build or a chart that cannot be used. Any other trouble is left for its case to report."""

    def check(case: Case) -> None:
        with suppress(Skip, Inconclusive, OSError):
            case.driver.check_ahead(store, case.spec.version)

    distinct = {(case.scenario, case.build, case.spec.version): case for case in cases if not case.skip}
    with ThreadPoolExecutor(4) as threads:
        checks = [threads.submit(copy_context().run, check, case) for case in distinct.values()]
        for each in checks:
            awaited(each)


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
            if source := choice.source_of(subject, build):
                source.note_downloads(dry_run, build)
    return dry_run
