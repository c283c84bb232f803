"""One attempt at a case on a running cluster."""

import os
import time
import traceback
from collections.abc import Callable, Hashable
from contextlib import ExitStack, nullcontext
from enum import Enum, auto

from kuberepro.base.errors import (
    BadInput,
    Cancelled,
    CleanupFailed,
    Inconclusive,
    NoOutcome,
    Outage,
    Refused,
    Relocate,
    Skip,
)
from kuberepro.base.scheduling import Slots
from kuberepro.base.waiting import cancelled_by, check_cancelled
from kuberepro.downloads.store import Store
from kuberepro.engine import evidence, nodes, permissions, preflight, sealing, verdict
from kuberepro.engine.cleaner import names_taken_by
from kuberepro.engine.environment import Environment
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.tenants import Needs
from kuberepro.results.record import SET_UP, UNRECORDED, Result, StepRecord
from kuberepro.running.case import Case
from kuberepro.scenario.builds import NO_VERSION
from kuberepro.scenario.expressions import ExpressionError, computed
from kuberepro.steps.runner import StepRunner
from kuberepro.subjects import tools
from kuberepro.subjects.drivers.choice import driver_for

TROUBLES = (Skip, Inconclusive, BadInput, OSError)

_REAL_NO = (Refused, NoOutcome, ExpressionError)  # the last is an expression that finds nothing to work on

# Commands are heavy, unlike waits. Too many at once starve the API server, and run into their time limits.
_command_slots = Slots(4 * (os.cpu_count() or 1))


class _Shared(Enum):
    """What attempts on one cluster may have to take turns with, beside the names of cluster-scoped objects."""

    SUBJECT = auto()
    LENT_NAMESPACE = auto()


class Attempt:
    def __init__(self, case: Case, environment: Environment, store: Store) -> None:
        self._case = case
        self._environment = environment
        self._store = store
        self._driver = driver_for(case.scenario, case.build_on(environment.cluster.version), kubelet=case.spec.kubelet)
        self._result = case.blank_result(environment.cluster.version)
        self._result.openshift, self._result.digests = environment.cluster.openshift, dict(environment.cluster.digests)
        self._result.scaffolding += environment.cluster.scaffolding
        self._result.started = time.time()
        self._result.ran_as = "cluster admin" if environment.cluster.ours else "the kubeconfig's user"
        self._began_steps = self._began_cleanup = self._is_kept = False

    def run(self, longest_wait: Callable[[], float]) -> Result:
        """Raises Relocate, after its clean-up, if the attempt does not count."""
        result = self._result
        with ExitStack() as turn, ExitStack() as stack:
            sandbox = Sandbox(
                stack,
                self._environment,
                self._case.scenario,
                result,
                Needs(self._case.own_crds, self._case.subject_crds),
            )
            sandbox.timeouts.limit = longest_wait
            self._steps = StepRunner(sandbox)
            try:
                self._conclude(sandbox, turn)
                result.seconds = round(time.time() - result.started, 3)
                sandbox.tenant.check()
                with cancelled_by(None):
                    self._collect_evidence(sandbox)
                    if not self._is_kept and self._run_cleanup_steps():
                        sandbox.tenant.check()  # they too may need a cluster of their own
            except Relocate:
                with cancelled_by(None):
                    self._run_cleanup_steps()
                    self._clean_up(sandbox, keep=False)
                raise
            with cancelled_by(None):
                try:
                    self._finish(sandbox)
                except Exception as error:  # its message is sealed too
                    record_trouble(result, error)
            # It may quote a Secret's value, so only a case that has come to know the values stores it.
            if self._began_steps and not result.is_control:
                result.description = self._case.scenario.file.description
            is_real = self._case.scenario.subject.kind == "controller" and result.evidence == "real"
            sealing.seal(result, sandbox.secrecy, sandbox.client.redactor, real_controller=is_real)
        return result

    def _conclude(self, sandbox: Sandbox, turn: ExitStack) -> None:
        try:
            if altered := self._environment.cluster.altered:
                raise Skip(f"needs a cluster that no other case has changed, and an earlier one did: {altered}")
            self._admit(sandbox, turn)
            self._result.observed = self._reproduce(sandbox)
            sandbox.health.check_may_go_on()
            self._judge()
        except Relocate:
            raise
        except Exception as error:  # even after a fault of our own, the clean-up and the redaction must run
            self._end_with(error, sandbox)

    def _admit(self, sandbox: Sandbox, turn: ExitStack) -> None:
        """Waits until no other case has the cluster-scoped names that this one needs."""
        check_cancelled()
        scenario, environment = self._case.scenario, self._environment
        sandbox.health.check_alive()
        preflight.check_requirements(sandbox)
        outside = preflight.cluster_scoped(sandbox, [*scenario.footprint, *self._driver.objects()])
        names: set[Hashable] = {
            name for _, each in outside for name in names_taken_by(each) if not computed(name.partition("/")[2])
        }
        if self._driver.takes_turns:
            names.add(_Shared.SUBJECT)
        if environment.options.namespace:
            names.add(_Shared.LENT_NAMESPACE)
        turn.enter_context(environment.cleaner.turn(names))
        if not environment.cluster.ours:
            permissions.check(sandbox, outside)

    def _reproduce(self, sandbox: Sandbox) -> str:
        case, result = self._case, self._result
        with _command_slots.hold(case.weight) if case.scenario.runs_commands else nullcontext():
            result.started = time.time()
            sandbox.open_namespace()
            if case.scenario.file.cluster.nodes and not self._environment.cluster.kubelet:
                sandbox.variables.cluster["nodes"] = nodes.simulate(sandbox, case.scenario.file.cluster.nodes)
            self._start_subject(sandbox)
            preflight.check_apis(sandbox)
            sandbox.propagation.make_kinds_known()
            title = f"{SET_UP} {result.subject} {result.build} in {sandbox.namespace}"
            result.steps.append(StepRecord(title, "passed", result.started, time.time() - result.started))
            self._began_steps = True
            self._steps.run_all(may_skip=not case.is_proof(self._environment.cluster.version))
        if case.inspect:
            case.inspect(sandbox)
        result.steps.append(record := StepRecord("watch the outcomes", "inconclusive", time.time(), 0))
        try:
            outcome = verdict.decide(sandbox, case.settle)
        finally:
            record.seconds = time.time() - record.started
        record.name, record.status = f"outcome: {outcome}", "passed"
        return outcome

    def _start_subject(self, sandbox: Sandbox) -> None:
        for tool, build in tools.companions(self._case.scenario, self._environment.cluster.version):
            tools.provide(sandbox, self._store, tool, build)
        sandbox.variables.set_build(self._driver.build.version or NO_VERSION)
        if self._driver.is_supervised:
            sandbox.health.supervise(self._driver.health)
        sandbox.stack.callback(self._driver.stop)
        self._driver.start(sandbox, self._store)

    def _judge(self) -> None:
        result = self._result
        idle_is_not_fixed = result.is_control and result.observed != "fixed"
        if idle_is_not_fixed or result.expected in (result.observed, UNRECORDED):
            result.status = "passed"
        else:
            result.status = result.steps[-1].status = "failed"
            result.reason = f"expected {result.expected}, observed {result.observed}"

    def _end_with(self, error: Exception, sandbox: Sandbox) -> None:
        result = self._result
        if refusal := sandbox.client.api.checks.refusal:
            error = Skip(refusal)
        elif not isinstance(error, Cancelled | Skip):
            try:
                error = sandbox.health.cluster_fault() or error
            except (Skip, Outage) as cause:  # such as a pod that has been refused, which made the step fail
                error = cause
        # A build that does nothing should get no verdict. That proves something only if it was given a real "no".
        if result.is_control and self._began_steps and isinstance(error, _REAL_NO):
            try:
                sandbox.health.check_sound()
            except Inconclusive as doubt:
                error = doubt
            else:
                result.status, result.reason = "passed", str(error)
                return
        record_trouble(result, error)

    @property
    def _is_troubled(self) -> bool:
        return self._result.status in ("failed", "inconclusive") and self._result.cause != "interrupted"

    def _collect_evidence(self, sandbox: Sandbox) -> None:
        troubled = self._is_troubled
        self._is_kept = troubled and self._environment.options.keep_on_failure
        try:
            if self._result.steps or troubled:
                self._steps.complete_records()
                evidence.collect(sandbox, troubled=troubled)
        except (*TROUBLES, Relocate):
            pass  # the cluster may be gone, and the result stands without its events and logs
        except Exception as error:
            record_trouble(self._result, error)

    def _run_cleanup_steps(self) -> bool:
        """Runs the scenario's own `cleanup` once, if its steps have begun. Says whether it did so now."""
        if not self._began_steps or self._began_cleanup or not self._case.scenario.file.cleanup:
            return False
        self._began_cleanup = True
        try:
            self._steps.run_cleanup()
        except Exception as error:  # a fault of our own
            record_trouble(self._result, error)
        return True

    def _finish(self, sandbox: Sandbox) -> None:
        result, environment = self._result, self._environment
        if self._is_kept:
            if self._case.scenario.file.cleanup:
                result.hints.append("The steps of `cleanup` did not run, as the case is kept.")
            environment.cluster.kept = True
            result.hints.append(
                f"Kept: KUBECONFIG={environment.kubeconfig()} kubectl -n {sandbox.namespace} get all,events"
            )
            result.hints += self._driver.keep(sandbox)
            if environment.cluster.warm:
                result.hints.append("It stays until the next run, or `kuberepro down`.")
        if stuck := self._clean_up(sandbox, keep=self._is_kept):
            record_trouble(result, CleanupFailed(f"left behind: {', '.join(stuck)}. {result.reason}".strip()))

    def _clean_up(self, sandbox: Sandbox, *, keep: bool) -> list[str]:
        """Stops the attempt's processes and deletes its objects. Describes those that would not go."""
        cluster = self._environment.cluster
        sandbox.stack.close()
        # Deleting a namespace is work for the controller manager, which other cases are waiting on.
        spared = keep or (cluster.short_lived and not cluster.kubelet)
        spare = f"/api/v1/namespaces/{sandbox.namespace}" if spared else None
        return self._environment.cleaner.remove(sandbox.client.api.checks, spare, only_when_wanted=keep)


def record_trouble(result: Result, error: BaseException) -> Result:
    """Makes the result say that it ended with this error."""
    result.status, result.observed, result.reason = "inconclusive", None, str(error)
    if isinstance(error, Skip):
        result.status = "skipped"
    elif isinstance(error, Inconclusive):
        result.cause = error.cause
    elif isinstance(error, TROUBLES):
        result.cause = Outage.cause if isinstance(error, OSError) else "other"
    else:
        result.cause = "internal"
        result.reason = f"a fault in kuberepro:\n{''.join(traceback.format_exception(error, limit=-4))}"
    return result
