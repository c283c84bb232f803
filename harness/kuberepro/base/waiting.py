"""The one wait function. Every wait can be woken early, and ends when its run is cancelled."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from kuberepro.base.errors import Cancelled, Outage

T = TypeVar("T")

_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)


@contextmanager
def cancelled_by(event: threading.Event | None) -> Iterator[None]:
    """Waits in this block raise Cancelled once `event` is set. None shields a clean-up from an outer event."""
    token = _cancel.set(event)
    try:
        yield
    finally:
        _cancel.reset(token)


def check_cancelled() -> None:
    event = _cancel.get()
    if event and event.is_set():
        raise Cancelled


def until(
    probe: Callable[[], T],
    timeout: float,
    *,
    wake: threading.Event | None = None,
    pause: float | Callable[[], float] = 0.02,
) -> T | None:
    """The probe's first true value, or None at the timeout. It is asked again when `wake` is set, or after `pause`."""
    deadline = time.monotonic() + timeout
    wake = wake or threading.Event()
    while True:
        check_cancelled()
        wake.clear()
        if value := probe():
            return value
        left = deadline - time.monotonic()
        if left <= 0:
            return None
        wake.wait(min(left, pause() if callable(pause) else pause))


def wait_for(
    what: str,
    probe: Callable[[], object],
    check_alive: Callable[[], None] = lambda: None,
    timeout: float = 120,
    pause: float = 0.01,
) -> None:
    """Waits for something that must happen. `check_alive` raises if a process dies, which is no timeout.

    The longer it takes, the less often it is asked, which spares a machine that is busy.
    """
    began = time.monotonic()

    def attempt() -> object:
        check_alive()
        return probe()

    if not until(attempt, timeout, pause=lambda: max(pause, min((time.monotonic() - began) / 25, 0.5))):
        raise Outage(f"waited {timeout:g} s for {what}")
