"""How a command's function meets its caller while clusters run."""

from collections.abc import Iterator
from contextlib import contextmanager

from kuberepro.reporting.terminal import Display
from kuberepro.results.record import Result
from kuberepro.session import Session


class Console:
    """This one, for Python callers, writes progress to stderr. The command line's also handles signals."""

    def __init__(self) -> None:
        self.display = Display()

    @property
    def was_interrupted(self) -> bool:
        return False

    @contextmanager
    def attending(self, session: Session) -> Iterator[None]:
        """Surrounds the running of cases, and closes the session afterwards."""
        with session:
            yield

    def before_clusters_stop(self, session: Session, results: list[Result]) -> None:
        """Is called when all the cases have ended."""
