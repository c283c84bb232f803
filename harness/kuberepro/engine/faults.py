"""The faults that steps have set between the subject and the server, and what each does to a request."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from kuberepro.engine.traffic import RequestMatcher
from kuberepro.kube.api_request import ApiRequest


@dataclass(eq=False)
class ActiveFault:
    matcher: RequestMatcher
    code: int | None = None
    delay: float = 0
    hold: bool = False
    kill: Callable[[], object] | None = None  # kills the subject
    times: int | None = None
    after: int = 0
    matched: int = 0
    fired: int = 0
    healed: threading.Event = field(default_factory=threading.Event)


class Faults:
    """Steps add faults, and the proxy's threads apply them."""

    def __init__(self, wake: threading.Event) -> None:
        self.by_id: dict[str, ActiveFault] = {}
        self.closed = False
        self._faults: list[ActiveFault] = []
        self._holding: set[ActiveFault] = set()
        self._lock = threading.Lock()
        self._wake = wake

    def add(self, fault: ActiveFault, step_id: str | None) -> None:
        self._faults.append(fault)
        if step_id:
            self.by_id[step_id] = fault

    @property
    def holds_a_request(self) -> bool:
        """Whether the subject is waiting for an answer that only a `heal` would let through. Watches do not count."""
        return any(not fault.healed.is_set() for fault in self._holding.copy())

    def close(self) -> None:
        """Ends every wait. What was held is then dropped, and not sent."""
        self.closed = True
        for fault in self._faults:
            fault.healed.set()

    def before_sending(self, request: ApiRequest) -> int | None:
        """Delays or holds the request. Gives the code to answer with, if it is not to reach the server."""
        for fault in self._faults.copy():
            acts_later = fault.kill or (fault.hold and request.verb == "watch")
            if acts_later or not self._takes(fault, request):
                continue
            if fault.hold:
                self._holding.add(fault)
            self._fire(fault)
            fault.healed.wait(None if fault.hold else fault.delay)
            if fault.code:
                return fault.code
        return None

    def after_success(self, request: ApiRequest) -> bool:
        """Kills the subject if a fault says so, and tells whether it did."""
        for fault in self._faults.copy():
            if fault.kill and self._takes(fault, request):
                fault.kill()
                self._fire(fault)
                return True
        return False

    def before_event(self, watch: ApiRequest, considered: set[ActiveFault]) -> None:
        """Holds a watch's next event. `considered` has the faults that have had their turn with this watch."""
        for fault in self._faults.copy():
            if fault.hold and fault not in considered:
                considered.add(fault)
                if self._takes(fault, watch):
                    self._fire(fault)
                    fault.healed.wait()

    def _takes(self, fault: ActiveFault, request: ApiRequest) -> bool:
        """Counts a matching request, and tells whether the fault applies to it."""
        if fault.healed.is_set() or not fault.matcher.matches(request):
            return False
        with self._lock:
            fault.matched += 1
            return fault.matched > fault.after and (fault.times is None or fault.matched <= fault.after + fault.times)

    def _fire(self, fault: ActiveFault) -> None:
        with self._lock:
            fault.fired += 1
        self._wake.set()
