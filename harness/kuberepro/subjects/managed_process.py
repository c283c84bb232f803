"""One process of a controller, across its stops and starts."""

import threading
from collections.abc import Mapping
from pathlib import Path

from kuberepro.base.errors import Crash
from kuberepro.base.processes import Process
from kuberepro.base.sockets import free_port
from kuberepro.engine.crashes import CrashDetector
from kuberepro.engine.workspace import Workspace


class ManagedProcess:
    """A fault can stop it from another thread. Only an end that nobody asked for is a crash."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.metrics_port = free_port()
        self.is_running = False  # as far as the scenario has asked for; the build that does nothing has no process
        self.crash: Crash | None = None
        self._crash_while_stopping: Crash | None = None
        self._runs: list[Process] = []
        self._current: tuple[CrashDetector, Path] | None = None  # with the build's file
        self._lock = threading.Lock()

    @property
    def process(self) -> Process | None:
        current = self._current
        return current[0].process if current else None

    def log(self) -> str:
        return "".join(run.output() for run in self._runs)

    def start(self, workspace: Workspace, argv: list[str], env: Mapping[str, str], executable: Path) -> None:
        with self._lock:
            detector = workspace.start(self.name, argv, env, is_controller=True)
            self._runs.append(detector.process)
            self._current, self.is_running = (detector, executable), True

    def health(self) -> Crash | None:
        with self._lock:
            self._look_for_a_crash()
            return self.crash

    def doubt(self) -> Crash | None:
        """A crash on the way down. The steps go on after it, and the case cannot be `fixed`."""
        return self._crash_while_stopping

    def stop(self, signal: int, grace: float) -> int | None:
        """Gives the exit status."""
        with self._lock:
            self._look_for_a_crash()
            current, self._current, self.is_running = self._current, None, False
        if not current:
            return None
        detector = current[0]
        detector.process.stop(signal, grace)
        self._crash_while_stopping = self._crash_while_stopping or detector.crash_while_stopping(signal)
        return detector.process.exit

    def leave_running(self, workspace: Workspace) -> None:
        """Lets it outlive the run."""
        if process := self.process:
            workspace.leave_running(process)
            self._current = None

    def kill(self) -> None:
        if process := self.process:
            process.kill()

    def _look_for_a_crash(self) -> None:
        if self._current and not self.crash:
            detector, executable = self._current
            self.crash = detector.controller_crash(executable)
