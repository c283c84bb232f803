"""A build that does nothing. `prove` and `verify` run it to see that nothing is not taken for a fix."""

from kuberepro.base.files import digest
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.subjects import tools
from kuberepro.subjects.drivers.driver import Driver
from kuberepro.subjects.drivers.processes import ProcessDriver
from kuberepro.subjects.operator import Runnable
from kuberepro.subjects.sources.source import Executable


class IdleToolDriver(Driver):
    def start(self, sandbox: Sandbox, store: Store) -> None:
        script = sandbox.workspace.home / "idle"
        script.write_text("#!/bin/sh\n")
        script.chmod(0o755)
        tools.put_on_path(sandbox, self.subject, Executable(script, NO_VERSION, digest(script)), self.build.label)


class IdleControllerDriver(ProcessDriver):
    """Its log, its requests and its metrics are empty. Any other build that the scenario names really runs."""

    @property
    def acts_everywhere(self) -> bool:
        return bool(self.scenario.other_builds or self.file.manifests)

    def check_runnable(self) -> None:
        """There is nothing to run."""

    def load(self, store: Store, build: Build) -> Runnable:
        return Runnable({}, self.shipped) if build == self.build else super().load(store, build)
