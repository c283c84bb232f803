"""How a command is stopped."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kuberepro.base.errors import INTERRUPTED


def stop_signals() -> list[signal.Signals]:
    """The signals that stop a command. Under nohup, a hang-up is not one."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        return [signal.SIGINT, signal.SIGTERM]
    return [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@contextmanager
def cancelled_by_signals(cancel: Callable[[], None]) -> Iterator[list[int]]:
    """A signal cancels the cases and lets the clean-up finish. The third one does not wait. Yields those that came."""
    received: list[int] = []

    def handle(number: int, _: object) -> None:
        received.append(number)
        cancel()
        if len(received) == 3:
            os._exit(INTERRUPTED)
        if len(received) == 2:
            os.write(2, b"Tidying up. Once more stops at once, and may leave objects on a cluster of yours.\n")

    before = {number: signal.signal(number, handle) for number in stop_signals()}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
