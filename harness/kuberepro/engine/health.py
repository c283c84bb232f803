"""Whether everything that a verdict rests on is in order: the cluster, the subject, and the steps so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kuberepro.base.errors import Inconclusive, Outage, Refused

Monitor = Callable[[], Inconclusive | None]  # cheap, as it is asked all the time; it may also raise Skip or Relocate


@dataclass(frozen=True, eq=False)
class FailedStep:
    """A step that met an outage, and that the case went on from because of `may_fail` or `until`."""

    error: Outage
    id: str | None
    other_failures: list[dict[str, Any]]  # the results that the step would have had in other outages


class Health:
    def __init__(self, cluster: Monitor) -> None:
        self.failed_steps: list[FailedStep] = []
        self._monitors = [cluster]
        self._crash_finders: list[Monitor] = []
        self._confirmations: list[Callable[[], None]] = []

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

    def fault(self) -> Inconclusive | None:
        """Why something that must be running is not."""
        return next(filter(None, (monitor() for monitor in self._monitors)), None)

    def check_alive(self) -> None:
        if fault := self.fault():
            raise fault

    def check_no_crash_or_outage(self) -> None:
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
