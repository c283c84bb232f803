"""Takes cases and gives future results. The command line, pytest and Python all go through it.

Cases mostly wait, so they run in threads: one for each cluster, and one for each attempt on it.
"""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.base.redaction import Redactor
from kuberepro.base.waiting import cancelled_by, check_cancelled
from kuberepro.engine.site import Site
from kuberepro.kube.discovery import defined_by
from kuberepro.results.record import Result
from kuberepro.results.store import RunFolder
from kuberepro.running.attempt import TROUBLES, Attempt, combine, record_trouble
from kuberepro.running.case import Case

_SHORTEST_CONTROL = 10  # seconds
_LONG = 2  # seconds: a case that waits for something, beyond the settle that most have
_HEAD_START = 0.5  # seconds: what the first steps of the long cases take together


@dataclass
class _Pending:
    case: Case
    future: Future[Result] = field(default_factory=Future)
    attempts: list[Result] = field(default_factory=list)
    slowest: float = 0
    others: "list[_Pending]" = field(default_factory=list)  # for a build that does nothing: the real ones

    def __post_init__(self) -> None:
        self.weight = _weight(self.case)

    def longest_wait(self) -> float:
        """Doing nothing is given as long as any real build needed, its settle included, and no longer."""
        if not self.others or not all(each.future.done() for each in self.others):
            return math.inf
        return math.ceil(max(_SHORTEST_CONTROL, *(each.slowest for each in self.others)))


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
        self.folder = folder
        self.troubles: list[str] = []  # what went wrong outside any case, such as a failed clean-up
        self._backend = backend
        self._closing = ExitStack()
        self._closing.push(backend)
        self._notify = notify
        self._on_result = on_result
        self._linger = linger
        self._cancel = threading.Event()
        self._lock = threading.Lock()
        self._sites = ThreadPoolExecutor(backend.width, "kuberepro-cluster")
        self._idle: dict[ClusterSpec, Site] = {}
        self._running: list[Site] = []

    def close(self) -> None:
        """Cancels whatever is unfinished, and returns when all is tidied."""
        self.cancel()
        self._sites.shutdown()
        for site in self._running.copy():
            self._stop(site.stack)
        self._stop(self._closing)

    def cancel(self) -> None:
        self._cancel.set()

    @property
    def keeps_a_cluster(self) -> bool:
        """Whether a cluster that the user may want to look at would stop with us."""
        return any(site.cluster.kept and site.cluster.short_lived for site in self._running)

    def submit(self, cases: Sequence[Case]) -> list[Future[Result]]:
        self.folder.plan(case.blank_result() for case in cases)
        pending = [_Pending(case) for case in cases]
        real = [each for each in pending if each.case.role != "idle"]
        for idle in (each for each in pending if each.case.role == "idle"):
            idle.others = [each for each in real if each.case.scenario is idle.case.scenario]
        groups: dict[ClusterSpec, list[_Pending]] = defaultdict(list)
        for each in sorted(pending, key=lambda each: (each.case.role == "idle", -each.weight)):
            for number in range(each.case.repeat):
                if each.case.skip:
                    self._give_up(each, Skip(each.case.skip))
                else:
                    groups[each.case.spec_of_attempt(number)].append(each)
        for spec, group in sorted(groups.items(), key=lambda item: -sum(each.weight for each in item[1])):
            self._sites.submit(self._serve, spec, group)
        return [each.future for each in pending]

    def _serve(self, spec: ClusterSpec, group: list[_Pending]) -> None:
        stack = ExitStack()
        try:
            with cancelled_by(self._cancel):
                site = self._resume(spec) or self._start(stack, spec)
        except Exception as error:
            self._stop(stack)
            for each in group:
                self._give_up(each, error)
            return
        with ThreadPoolExecutor(self._backend.options.jobs, "kuberepro-case") as threads:
            crowd_at = time.monotonic() + _HEAD_START * (group[0].weight > _LONG)
            for each in group:
                if each.weight <= _LONG:  # it ends early anyway, and would slow the first steps of the others
                    self._cancel.wait(crowd_at - time.monotonic())
                threads.submit(self._attempt, each, site)
        if self._linger and not spec.exclusive and not spec.owner and not site.cluster.faults():
            self._idle[spec] = site
        elif not site.cluster.kept:
            self._stop(site.stack)

    def _resume(self, spec: ClusterSpec) -> Site | None:
        with self._lock:
            site = self._idle.pop(spec, None)
            crowded = not site and len(self._idle) >= self._backend.width
            oldest = self._idle.pop(next(iter(self._idle))) if crowded else None
        if oldest and not oldest.cluster.kept:
            self._stop(oldest.stack)
        return site

    def _start(self, stack: ExitStack, spec: ClusterSpec) -> Site:
        check_cancelled()
        self._backend.prefetch(spec)
        site = Site(stack, stack.enter_context(self._backend.start(spec)), self._backend.options)
        self._running.append(site)
        stack.callback(self._running.remove, site)
        return site

    def _stop(self, stack: ExitStack) -> None:
        try:
            stack.close()
        except TROUBLES as error:
            self.troubles.append(str(error))

    def _attempt(self, pending: _Pending, site: Site) -> None:
        try:
            with cancelled_by(self._cancel):
                result = Attempt(pending.case, site, self._backend.store, self._notify).run(pending.longest_wait)
        except Exception as error:
            self._give_up(pending, error)
        else:
            self._record(pending, result)

    def _give_up(self, pending: _Pending, error: Exception) -> None:
        result = record_trouble(pending.case.blank_result(), error)
        result.started, result.reason = time.time(), Redactor().text(result.reason)
        self._record(pending, result)

    def _record(self, pending: _Pending, attempt: Result) -> None:
        with self._lock:
            pending.attempts.append(attempt)
            pending.slowest = max(pending.slowest, attempt.seconds)
            if len(pending.attempts) < pending.case.repeat:
                return
        result = combine(pending.attempts)
        try:
            self.folder.add(result)
            self._on_result(result)
        except OSError as error:
            record_trouble(result, Inconclusive(f"cannot store the result in {self.folder.path}: {error.strerror}"))
        finally:
            pending.future.set_result(result)


def _weight(case: Case) -> float:
    """A guess at its seconds, so that the longest start first."""
    file = case.scenario.file
    waits = sum(check.for_ for check in file.checks()) + sum(step.sleep or 0 for step in file.steps)
    crds = any(map(defined_by, case.scenario.footprint)) or case.scenario.subject.kind in ("manifest", "controller")
    commands = sum(2 if step.background else 0.3 for step in file.steps if step.run)
    return 0.1 + waits + commands + 2 * crds + 10 * (case.role == "idle")
