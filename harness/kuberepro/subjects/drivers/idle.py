"""A build that does nothing. `prove` and `verify` run it to see that nothing is not taken for a fix."""

from kuberepro.base.files import digest
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.subjects import tools
from kuberepro.subjects.drivers.controller import ControllerDriver
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.sources.source import NO_VERSION, Executable


class IdleToolDriver(Driver):
    def start(self, sandbox: Sandbox, store: Store) -> None:
        script = sandbox.workspace.home / "idle"
        script.write_text("#!/bin/sh\n")
        script.chmod(0o755)
        tools.put_on_path(sandbox, self.subject, Executable(script, NO_VERSION, digest(script)), self.build.label)


class IdleControllerDriver(ControllerDriver):
    def start(self, sandbox: Sandbox, store: Store) -> None:
        self.prepare(sandbox)
        sandbox.logs.add(self.subject.name, lambda: "")  # an empty log must not pass for a fix either
