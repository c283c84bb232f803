"""A controller that the user runs, as under a debugger."""

from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.ability import Ability
from kuberepro.subjects.drivers.controller import ControllerDriver
from kuberepro.subjects.installation import Installation
from kuberepro.subjects.operator import write_kubeconfig

_TIMEOUT = 600  # seconds: time to start it, or to step through it


class ExternalDriver(ControllerDriver):
    abilities = frozenset({Ability.SEE_REQUESTS, Ability.INJECT_FAULTS})

    @property
    def acts_everywhere(self) -> bool:
        return True

    @property
    def may_serve_webhooks(self) -> bool:
        return bool(self.file.manifests)

    def start(self, sandbox: Sandbox, store: Store) -> None:
        installation, process = Installation(sandbox, store, self.stack), next(iter(self.subject.processes))
        installation.install(self.shipped, serves_webhooks=True, external=True)
        self.start_scaffolding(sandbox, installation)
        sandbox.propagation.rely_on_controllers()
        sandbox.timeouts.default = max(sandbox.timeouts.default, _TIMEOUT)
        kubeconfig = sandbox.environment.kubeconfig()
        if self.scenario.subject_needs or installation.workloads.account_of(process):
            kubeconfig = str(write_kubeconfig(sandbox, installation, process))
        message = f"Run {self.subject.name} yourself, with KUBECONFIG={kubeconfig} (namespace {sandbox.namespace})"
        if installation.has_webhooks:
            message += f". Serve its webhooks on port {installation.webhook_port}, with {installation.certificates}"
        sandbox.environment.notify(message)
