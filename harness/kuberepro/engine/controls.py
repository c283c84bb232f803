"""What steps can do with a controller that we run. Its driver provides this."""

from typing import Protocol

from kuberepro.scenario.builds import Build


class Controls(Protocol):
    """A name is the subject's, which means all its processes, or that of one process."""

    @property
    def does_nothing(self) -> bool:
        """Whether the build under test is the one that does nothing."""

    def is_running(self, name: str) -> bool:
        """Whether any of its processes is running."""

    def is_stopped(self, name: str) -> bool:
        """Whether any of its processes is stopped."""

    def stop(self, name: str, signal: int, grace: float) -> int | None:
        """Stops it, and kills it after `grace` seconds. Gives the exit status."""

    def start(self, name: str, build: Build | None, timeout: float) -> None:
        """Returns once it is ready. None is the build that ran last."""

    def start_tested(self, name: str, timeout: float) -> None:
        """As `start`, with the build under test."""

    def metrics(self, name: str) -> str:
        """Its metrics as text. Raises Inconclusive if they cannot be read."""
