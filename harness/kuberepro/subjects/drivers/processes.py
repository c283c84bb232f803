"""A controller that runs as a process on this machine."""

import re

from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.waiting import wait_for
from kuberepro.downloads.store import Store
from kuberepro.engine.crashes import CrashDetector
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario import expressions
from kuberepro.subjects import settings
from kuberepro.subjects.drivers.controller import ControllerDriver
from kuberepro.subjects.sources import choice
from kuberepro.subjects.sources.source import Executable


class ProcessDriver(ControllerDriver):
    is_supervised = True
    _running: tuple[CrashDetector, Executable] | None = None

    @property
    def acts_everywhere(self) -> bool:
        return True

    def check_runnable(self) -> None:
        if not settings.command_uses(self.subject, self.build):
            raise BadInput(
                f"the command in {self.subject.path} never uses the build {self.build.label}; "
                "put (( build.path )) in it"
            )

    def start(self, sandbox: Sandbox, store: Store) -> None:
        self.prepare(sandbox)
        executable = choice.fetch(store, self.subject, self.build)
        sandbox.result.digests[self.subject.name] = executable.digest
        self.launch(sandbox, executable, self.file.command)
        settings.confirm_it_runs(sandbox, self.subject, executable, self.file.command)

    def health(self) -> Inconclusive | None:
        if not self._running:
            return None
        detector, executable = self._running
        return detector.controller_crash(executable.path)

    def stop(self) -> None:
        if self._running:
            self._running[0].process.kill()
        super().stop()

    def launch(self, sandbox: Sandbox, executable: Executable, command: list[str]) -> None:
        """Starts the process, and waits until it is ready."""
        name = self.subject.name
        argv = expressions.fill(command, settings.equip(sandbox, self.subject, executable))
        sandbox.propagation.rely_on_controllers()
        detector = sandbox.workspace.start(name, list(map(expressions.as_text, argv)), split=False)
        self._running = detector, executable
        read_log = detector.process.output
        sandbox.logs.add(name, read_log)
        if pattern := self.file.ready:
            wait_for(
                f"{name} to log '{pattern}'", lambda: re.search(pattern, read_log()), sandbox.health.check_alive, 60
            )
