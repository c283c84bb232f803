"""The terminal, while a command runs cases: live progress, signals, and holding a cluster open."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from kuberepro.api.console import Console
from kuberepro.cli.signals import cancelled_by_signals
from kuberepro.reporting import text
from kuberepro.results.record import Result
from kuberepro.session import Session


class TerminalConsole(Console):
    def __init__(self) -> None:
        super().__init__()
        self._signals: list[int] = []

    @property
    def was_interrupted(self) -> bool:
        return bool(self._signals)

    @contextmanager
    def attending(self, session: Session) -> Iterator[None]:
        """The session closes while the signals are still ours, so that they cannot cut the clean-up short."""
        with cancelled_by_signals(session.runner.cancel) as self._signals, session:
            yield

    def before_clusters_stop(self, session: Session, results: list[Result]) -> None:
        """Waits for the user if a cluster was to be kept. One that is our child cannot outlive us."""
        if not session.runner.keeps_a_cluster or self.was_interrupted:
            return
        self.display.__exit__()
        for result in results:
            if result.category:
                self.display.notify(f"{text.label(result)}\n{text.explanation(result)}")
        self.display.notify("Press Enter to stop the cluster. Only a plain local one can outlast the run.")
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                sys.stdin.readline()
        finally:
            signal.signal(signal.SIGINT, handler)
