"""Whether everything that a verdict rests on is in order: the cluster, the subject, and the steps so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kuberepro.backends.cluster import WITHOUT_CGROUPS, Cluster
from kuberepro.base.errors import Crash, Inconclusive, Outage, Refused, Skip
from kuberepro.engine.client import Client
from kuberepro.engine.tenants import Tenant

Monitor = Callable[[], Inconclusive | None]  # cheap, as it is asked all the time; it may also raise Skip or Relocate


@dataclass(frozen=True, eq=False)
class FailedStep:
    """A step that met an outage, and that the case went on from because of `may_fail` or `until`."""

    error: Outage
    id: str | None
    other_failures: list[dict[str, Any]]  # the results that the step would have had in other outages


class Health:
    def __init__(self, cluster: Cluster, client: Client, tenant: Tenant, *, tests_the_cluster: bool) -> None:
        self.failed_steps: list[FailedStep] = []
        self._cluster = cluster
        self._client = client
        self._tenant = tenant
        self._tests_the_cluster = tests_the_cluster
        self._earlier_restarts = 0
        self._has_verdict = False
        self._monitors: list[Monitor] = [self.cluster_fault]
        self._crash_finders: list[Monitor] = []
        self._confirmations: list[Callable[[], None]] = []
        self._requirements_for_fixed: list[Callable[[], None]] = []

    def accept_restarts(self) -> None:
        """Counts the control plane's restarts from now on: as the case begins, and after one that a step asked for."""
        self._earlier_restarts = self._cluster.restarts()

    def supervise(self, monitor: Monitor) -> None:
        """Adds something that runs beside the steps. If it fails, the case ends."""
        self._monitors.append(monitor)

    @property
    def supervises(self) -> bool:
        """Whether a controller or a background step is running, which may yet change things or crash."""
        return len(self._monitors) > 1

    def suspect(self, find_crash: Monitor) -> None:
        """Adds a command that has ended. If it crashed, the case goes on, and cannot be `fixed`."""
        self._crash_finders.append(find_crash)

    def confirm_later(self, confirmation: Callable[[], None]) -> None:
        """Adds a test that may ask the server. It is made once, before any verdict, and raises if it fails."""
        self._confirmations.append(confirmation)

    def require_for_fixed(self, requirement: Callable[[], None]) -> None:
        """As `confirm_later`, but only a verdict of `fixed` needs it."""
        self._requirements_for_fixed.append(requirement)

    def stand_down(self) -> None:
        """The verdict is in. What ended the case, such as a crash, must not keep its clean-up steps from running."""
        self._monitors = []
        self._has_verdict = True

    def check_may_go_on(self) -> None:
        """Raises Skip if the guard or the nodes cannot do what it asks, and Relocate if it needs another cluster."""
        if self._has_verdict:
            return
        if refusal := self._client.api.checks.refusal:
            raise Skip(refusal)
        self._tenant.check()
        self._cluster.check_pods(self._tenant.owns_namespace)
        if self._tenant.statistics_read and not self._cluster.enforces_limits:
            raise Skip(f"it reads {self._tenant.statistics_read}, {WITHOUT_CGROUPS}")

    def cluster_fault(self) -> Inconclusive | None:
        """Why the control plane is not running, if it is not."""
        self.check_may_go_on()
        if faults := self._cluster.faults():
            return Crash(faults[0]) if self._tests_the_cluster else Outage(faults[0])
        return None

    def fault(self) -> Inconclusive | None:
        """Why something that must be running is not."""
        return next(filter(None, (monitor() for monitor in self._monitors)), None)

    def check_alive(self) -> None:
        if fault := self.fault():
            raise fault

    def check_sound(self) -> None:
        """Raises unless the server answers and nothing has crashed. A command also fails on a dead cluster."""
        self._check_no_crash_or_outage()
        self._cluster.api.call("GET", "/version")
        self._check_no_crash_or_outage()
        if doubt := self.doubt():
            raise doubt

    def check_fit_for_fixed(self) -> None:
        """Raises unless everything that a verdict of `fixed` rests on has run without a fault."""
        self.check_sound()
        self.check_alive()
        self.check_no_restarts()
        if self._tests_the_cluster and not self._cluster.runs_tested_build():
            raise Inconclusive("another version runs in place of the build under test; restart it with `build: tested`")
        for requirement in self._requirements_for_fixed:
            requirement()

    def check_no_restarts(self) -> None:
        if self._cluster.restarts() != self._earlier_restarts:
            raise Crash("a control-plane component was restarted during the case")

    def _check_no_crash_or_outage(self) -> None:
        """As `check_alive`, but a background step may have ended with a real "no"."""
        for monitor in self._monitors:
            if (fault := monitor()) and not isinstance(fault, Refused):
                raise fault

    def doubt(self) -> Inconclusive | None:
        """An earlier crash or outage, after which neither `fixed` nor a "no" can be believed."""
        crash = next(filter(None, (find_crash() for find_crash in self._crash_finders)), None)
        return crash or next((each.error for each in self.failed_steps), None)

    def confirm(self) -> None:
        for confirmation in self._confirmations:
            confirmation()
