"""Takes cases and gives future results. The command line, pytest and Python all go through it.

Cases mostly wait, so they run in threads: one for each cluster, and one for each attempt on it.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import BadInput, Cancelled, Disturbed, NeedsOwnCluster, Outage, Skip
from kuberepro.base.redaction import Redactor
from kuberepro.base.waiting import cancelled_by, check_cancelled
from kuberepro.engine.environment import Environment
from kuberepro.engine.tenants import Company
from kuberepro.results.record import Result
from kuberepro.results.store import RunFolder
from kuberepro.running import downloads
from kuberepro.running.attempt import TROUBLES, Attempt, record_trouble
from kuberepro.running.case import Case
from kuberepro.running.tally import Tally, link
from kuberepro.subjects import installing

_LONG = 2  # seconds: a case that waits for something, beyond the settle that most have
_HEAD_START = 0.5  # seconds: what the first steps of the long cases take together


@dataclass(frozen=True)
class _Job:
    """One attempt that is still to be made."""

    tally: Tally
    number: int
    disturbed: int = 0  # how often a neighbour has spoiled it; after the second time it runs alone

    @property
    def case(self) -> Case:
        return self.tally.case

    @property
    def alone(self) -> bool:
        return self.case.solitary or bool(self.tally.own_cluster) or self.disturbed > 1

    @property
    def spec(self) -> ClusterSpec:
        return replace(self.case.spec, owner=f"{self.case.name} {self.number}") if self.alone else self.case.spec


def _clusters_at_a_time(backend: Backend) -> int:
    wanted = backend.options.clusters
    if wanted is not None and wanted < 1:
        raise BadInput(f"--clusters must be at least 1, not {wanted}")
    return wanted if wanted and backend.starts_clusters else backend.width


class Runner:
    """With `linger`, clusters wait for more cases instead of stopping when they run out."""

    def __init__(
        self,
        backend: Backend,
        folder: RunFolder,
        *,
        notify: Callable[[str], None] = lambda message: None,
        on_result: Callable[[Result], None] = lambda result: None,
        linger: bool = False,
    ) -> None:
        self._width = _clusters_at_a_time(backend)
        self.folder = folder
        self.stopped_by = ""  # the case at which --fail-fast stopped the run
        self.troubles: list[str] = []  # what went wrong outside any case, such as a failed clean-up
        self._backend = backend
        self._closing = ExitStack()
        self._closing.push(backend)
        self._notify = notify
        self._on_result = on_result
        self._linger = linger
        self._cancel = threading.Event()
        self._lock = threading.Lock()
        self._cluster_threads = ThreadPoolExecutor(self._width, "kuberepro-cluster")
        self._idle: dict[ClusterSpec, Environment] = {}
        self._busy = 0  # clusters that are starting, serving cases or stopping
        self._running: list[Environment] = []
        self._announced: set[Case] = set()
        self._candidates: list[Tally] = []

    def close(self) -> None:
        """Cancels whatever is unfinished, and returns when all is tidied."""
        self.cancel()
        self._cluster_threads.shutdown()
        for environment in self._running.copy():
            self._stop(environment.stack)
        self._stop(self._closing)

    def cancel(self) -> None:
        self._cancel.set()

    @property
    def keeps_a_cluster(self) -> bool:
        """Whether a cluster that the user may want to look at would stop with us."""
        return any(environment.cluster.kept and environment.cluster.short_lived for environment in self._running)

    def check_ahead(self, cases: Sequence[Case]) -> None:
        self._announce(cases)
        with cancelled_by(self._cancel):
            downloads.check_ahead(self._backend.store, cases)

    def _announce(self, cases: Sequence[Case]) -> None:
        """Says once what the cases will download."""
        new = [case for case in cases if case not in self._announced]
        self._announced.update(new)
        with cancelled_by(self._cancel):
            if announcement := downloads.announcement(self._backend, new):
                self._notify(announcement)

    def submit(self, cases: Sequence[Case]) -> list[Future[Result]]:
        self.folder.plan(case.blank_result() for case in cases)
        self._announce(cases)
        tallies = [Tally(case) for case in cases]
        link(tallies)
        self._candidates += [each for each in tallies if each.baseline]
        self._dispatch([_Job(each, number) for each in tallies for number in each.start_more()])
        return [each.future for each in tallies]

    def _dispatch(self, jobs: list[_Job]) -> None:
        """Gives each group of jobs a cluster. The longest start first, and builds that do nothing last."""
        groups: dict[ClusterSpec, list[_Job]] = defaultdict(list)
        for job in sorted(jobs, key=lambda job: (job.case.is_control, -job.case.weight)):
            if job.case.skip:
                self._give_up(job, Skip(job.case.skip))
            else:
                groups[job.spec].append(job)

        def order(spec: ClusterSpec) -> tuple[bool, float]:
            return groups[spec][0].case.is_control, -sum(job.case.weight for job in groups[spec])

        for spec in sorted(groups, key=order):
            try:
                self._cluster_threads.submit(self._serve, spec, groups[spec])
            except RuntimeError:  # we are closing
                for job in groups[spec]:
                    self._give_up(job, Cancelled())

    def _serve(self, spec: ClusterSpec, group: list[_Job]) -> None:
        with self._lock:
            self._busy += 1
        try:
            self._run_group(spec, group)
        finally:
            with self._lock:
                self._busy -= 1

    def _run_group(self, spec: ClusterSpec, group: list[_Job]) -> None:
        stack, lingers = ExitStack(), self._linger and not spec.owner
        try:
            with cancelled_by(self._cancel):
                environment = self._resume(spec) or self._start(stack, spec, group, lingers)
        except Exception as error:
            self._stop(stack)
            for job in group:
                self._give_up(job, error)
            return
        disturbed: list[_Job] = []
        with ThreadPoolExecutor(self._backend.options.jobs, "kuberepro-case") as threads:
            crowd_at = time.monotonic() + (_HEAD_START if group[0].case.weight > _LONG else 0)
            for job in group:
                if job.case.weight <= _LONG:  # it ends early anyway, and would slow the first steps of the others
                    self._cancel.wait(crowd_at - time.monotonic())
                threads.submit(self._attempt, job, environment, disturbed)
        environment.tenants.read_audit_log()
        sound = not environment.tenants.spoiled and not environment.cluster.faults()
        environment.cluster.reusable = sound and not spec.owner and not environment.tenants.changed and not lingers
        if lingers and sound:
            self._idle[spec] = environment
        elif not environment.cluster.kept:
            self._stop(environment.stack)
        self._dispatch(disturbed)

    def _resume(self, spec: ClusterSpec) -> Environment | None:
        with self._lock:
            environment = self._idle.pop(spec, None)
            crowded = not environment and self._idle and len(self._idle) + self._busy > self._width
            oldest = self._idle.pop(next(iter(self._idle))) if crowded else None
        if oldest and not oldest.cluster.kept:
            self._stop(oldest.stack)
        return environment

    def _start(self, stack: ExitStack, spec: ClusterSpec, group: list[_Job], lingers: bool) -> Environment:
        check_cancelled()
        self._backend.prefetch(spec)
        cluster = stack.enter_context(self._backend.start(spec))
        company = Company(
            shared=len(group) > 1 or cluster.used or lingers,
            crds=frozenset(name for job in group for name in job.case.crds),
            nodes=not cluster.kubelet and any(job.case.scenario.file.cluster.nodes for job in group),
            mixed=len({job.case.scenario for job in group}) > 1,
        )
        environment = Environment(stack, cluster, self._backend.options, company, self._notify)
        self._running.append(environment)
        stack.callback(self._running.remove, environment)
        if company.mixed and cluster.ours:
            cases = (job.case for job in group if job.case.subject_crds and job.case.scenario.runs_commands)
            installing.install_ahead(environment, {case.scenario.subject for case in cases})
        return environment

    def _stop(self, stack: ExitStack) -> None:
        try:
            stack.close()
        except TROUBLES as error:
            self.troubles.append(str(error))

    def _attempt(self, job: _Job, environment: Environment, disturbed: list[_Job]) -> None:
        shared = environment.tenants.company.shared
        try:
            if shared and job.alone:  # another attempt of its case has just been moved
                raise NeedsOwnCluster(job.tally.own_cluster)
            with cancelled_by(self._cancel):
                result = Attempt(job.case, environment, self._backend.store).run(job.tally.longest_wait)
        except NeedsOwnCluster as reason:
            if not job.tally.own_cluster:
                job.tally.own_cluster = Redactor().text(str(reason))
                self._notify(f"{job.case.name} starts again on a cluster of its own: {job.tally.own_cluster}")
            self._dispatch([job])
        except Disturbed:
            disturbed.append(replace(job, disturbed=job.disturbed + 1))
        except Exception as error:
            self._give_up(job, error)
        else:
            self._record(job, result, shared=shared)

    def _give_up(self, job: _Job, error: Exception) -> None:
        result = record_trouble(job.case.blank_result(), error)
        result.started, result.reason = time.time(), Redactor().text(result.reason)
        self._record(job, result, shared=False)

    def _record(self, job: _Job, attempt: Result, *, shared: bool) -> None:
        more: list[_Job] = []
        complete: list[Tally] = []
        with self._lock:
            job.tally.add(job.number, attempt, shared=shared)
            for tally in (job.tally, *(each for each in self._candidates if each.baseline is job.tally)):
                more += [_Job(tally, number) for number in tally.start_more()]
                if tally.is_complete and not tally.closed:
                    tally.closed = True
                    complete.append(tally)
        for tally in complete:
            self._publish(tally)
        self._dispatch(more)

    def _publish(self, tally: Tally) -> None:
        result = self._not_run(tally) if self.stopped_by and tally.was_cut_short else tally.result()
        try:
            self.folder.add(result)
            self._on_result(result)
        except OSError as error:
            record_trouble(result, Outage(f"cannot store the result in {self.folder.path}: {error.strerror}"))
        finally:
            if result.category and self._backend.options.fail_fast:
                self._stop_early(tally.case)
            tally.future.set_result(result)

    def _stop_early(self, case: Case) -> None:
        with self._lock:
            if not self._cancel.is_set():
                self.stopped_by = case.name
                self.cancel()

    def _not_run(self, tally: Tally) -> Result:
        """Attempts that it had passed are dropped, since they are fewer than it needs."""
        reason = Skip(f"not run: --fail-fast stopped the run at {self.stopped_by}")
        result = record_trouble(tally.case.blank_result(), reason)
        result.started, result.cause = time.time(), Cancelled.cause
        return result
