"""One attempt at a case on a running cluster, and how several attempts make one result."""

import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress

from kuberepro.base.errors import BadInput, Cancelled, Inconclusive, Outage, Skip
from kuberepro.base.waiting import cancelled_by, check_cancelled, holding
from kuberepro.downloads.store import Store
from kuberepro.engine import evidence, manners, nodes, preflight, steps, verdict
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.site import Site, command_slots, names_taken_by
from kuberepro.results.record import UNRECORDED, Result, StepRecord
from kuberepro.running.case import Case
from kuberepro.scenario.expressions import computed
from kuberepro.subjects import provision

TROUBLES = (Skip, Inconclusive, BadInput, OSError)


class Attempt:
    def __init__(self, case: Case, site: Site, store: Store, notify: Callable[[str], None]) -> None:
        self._case = case
        self._site = site
        self._store = store
        self._notify = notify
        self._build = case.build_on(site.cluster.version)
        self._result = case.blank_result(site.cluster.version)
        self._result.openshift, self._result.digests = site.cluster.openshift, dict(site.cluster.digests)
        self._result.started = time.time()
        self._began_steps = False
        self._vacant: list[str] = []  # cluster-scoped objects that a tool may create

    def run(self, longest_wait: Callable[[], float]) -> Result:
        result = self._result
        with ExitStack() as turn, ExitStack() as stack:
            sandbox = Sandbox(stack, self._site, self._case.scenario, result)
            sandbox.longest_wait = longest_wait
            try:
                self._admit(sandbox, turn)
                result.observed = self._reproduce(sandbox)
                self._judge()
            except Exception as error:  # even after a fault of our own, the clean-up and the redaction must run
                self._end_with(error, sandbox)
            result.seconds = round(time.time() - result.started, 3)
            with cancelled_by(None):
                self._finish(sandbox)
        return result

    def _admit(self, sandbox: Sandbox, turn: ExitStack) -> None:
        """Waits until no other case has the cluster-scoped names that this one needs."""
        check_cancelled()
        scenario, site = self._case.scenario, self._site
        sandbox.check_alive()
        preflight.check_requirements(sandbox)
        outside = preflight.cluster_scoped(sandbox, [*scenario.footprint, *provision.objects_of(scenario, self._build)])
        names = {name for _, each in outside for name in names_taken_by(each) if not computed(name.partition("/")[2])}
        in_cluster = provision.runs_in_cluster(scenario.subject, self._build)
        reads_log = any(check.log for check in scenario.file.checks())
        if reads_log if in_cluster else self._case.spec.owner:  # two processes would fight; two cases would share a log
            names.add("the controller")
        if site.options.namespace:
            names.add("the lent namespace")
        turn.enter_context(site.turn(names))
        if not site.cluster.ours:
            manners.check(sandbox, outside)
        elif scenario.runs_commands:
            named = [(resource, each["metadata"]["name"]) for resource, each in outside]
            paths = [resource.path(name=name) for resource, name in named if name and not computed(name)]
            self._vacant = [path for path in paths if not sandbox.api.get(path)]

    def _reproduce(self, sandbox: Sandbox) -> str:
        case, result = self._case, self._result
        with holding(command_slots) if case.scenario.runs_commands else nullcontext():
            result.started = time.time()
            sandbox.open_namespace()
            if case.scenario.file.cluster.nodes and not self._site.cluster.kubelet:
                sandbox.variables["cluster"]["nodes"] = nodes.simulate(sandbox, case.scenario.file.cluster.nodes)
            provision.provide(sandbox, self._store, self._build, self._notify)
            preflight.check_apis(sandbox)
            title = f"set up {result.subject} {result.build} in {sandbox.namespace}"
            result.steps.append(StepRecord(title, "passed", result.started, time.time() - result.started))
            self._began_steps = True
            steps.run_steps(sandbox, may_skip=not case.is_proof(self._site.cluster.version))
        result.steps.append(record := StepRecord("watch the outcomes", "inconclusive", time.time(), 0))
        try:
            outcome = verdict.decide(sandbox, case.settle)
        finally:
            record.seconds = time.time() - record.started
        record.name, record.status = f"outcome: {outcome}", "passed"
        return outcome

    def _judge(self) -> None:
        result = self._result
        idle_is_not_fixed = result.role == "idle" and result.observed != "fixed"
        if idle_is_not_fixed or result.expected in (result.observed, UNRECORDED):
            result.status = "passed"
        else:
            result.status = result.steps[-1].status = "failed"
            result.reason = f"expected {result.expected}, observed {result.observed}"

    def _end_with(self, error: Exception, sandbox: Sandbox) -> None:
        result, faults = self._result, self._site.cluster.faults()
        if sandbox.ledger.refusal:
            error = Skip(sandbox.ledger.refusal)
        elif faults and not isinstance(error, Cancelled):
            error = Outage(faults[0])
        record_trouble(result, error)
        # A build that does nothing should get no verdict. That proves something only if the cluster was sound.
        sound = self._began_steps and isinstance(error, Inconclusive) and not isinstance(error, Outage | Cancelled)
        if result.role == "idle" and sound and sandbox.api.read("/version").ok:
            result.status = "passed"

    def _finish(self, sandbox: Sandbox) -> None:
        result, site = self._result, self._site
        troubled = result.status in ("failed", "inconclusive") and result.reason != str(Cancelled())
        with suppress(Exception):
            if result.steps or troubled:
                evidence.collect(sandbox, troubled=troubled)
        keep = troubled and site.options.keep_on_failure
        if keep:
            site.cluster.kept = True
            result.hints.append(f"Kept: KUBECONFIG={site.kubeconfig()} kubectl -n {sandbox.namespace} get all,events")
            result.hints += ["It stays until the next run, or `kuberepro down`."] * bool(site.cluster.journal)
        sandbox.stack.close()
        with suppress(*TROUBLES):
            for path in self._vacant:  # tools reach our own clusters directly, so the ledger has not seen their work
                if found := sandbox.api.get(path):
                    sandbox.ledger.add(path, found)
        # Deleting a namespace is work for the controller manager, which other cases are waiting on.
        spared = keep or (site.cluster.short_lived and not site.cluster.kubelet)
        spare = f"/api/v1/namespaces/{sandbox.namespace}" if spared else None
        if stuck := site.remove(sandbox.ledger, spare, only_when_wanted=keep):
            result.reason = f"left behind: {', '.join(stuck)}. {result.reason}".strip()
            result.status, result.observed = "inconclusive", None
        evidence.seal(result, sandbox.ledger.redactor)


def record_trouble(result: Result, error: BaseException) -> Result:
    result.status = "skipped" if isinstance(error, Skip) else "inconclusive"
    result.observed = None
    trace = "".join(traceback.format_exception(error, limit=-4))
    result.reason = str(error) if isinstance(error, TROUBLES) else f"a fault in kuberepro:\n{trace}"
    return result


def combine(attempts: list[Result]) -> Result:
    """The worst attempt stands for all. A baseline needs to show the bug only once."""
    order = ("failed", "inconclusive", "skipped", "passed")
    worst = min(
        attempts, key=lambda each: (order.index(each.status), each.observed == "fixed", each.observed != "buggy")
    )
    if worst.role == "baseline":
        worst = next((each for each in attempts if each.status == "passed"), worst)
    worst.repeats = dict(Counter(each.observed or "inconclusive" for each in attempts if each.status != "skipped"))
    began = min(each.started for each in attempts)
    worst.started, worst.seconds = began, round(max(each.started + each.seconds for each in attempts) - began, 3)
    return worst
