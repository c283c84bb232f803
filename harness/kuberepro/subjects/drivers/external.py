"""A controller that the user runs, as under a debugger."""

from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.subjects.drivers.controller import ControllerDriver

_TIMEOUT = 600  # seconds: time to start it, or to step through it


class ExternalDriver(ControllerDriver):
    @property
    def acts_everywhere(self) -> bool:
        return True

    def start(self, sandbox: Sandbox, store: Store) -> None:
        self.prepare(sandbox, external=True)
        sandbox.propagation.rely_on_controllers()
        sandbox.timeouts.default = max(sandbox.timeouts.default, _TIMEOUT)
        kubeconfig = sandbox.environment.kubeconfig()
        sandbox.environment.notify(
            f"Run {self.subject.name} yourself, with KUBECONFIG={kubeconfig} (namespace {sandbox.namespace})"
        )
