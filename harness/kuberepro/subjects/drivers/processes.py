"""A controller that runs as one or several processes on this machine."""

from functools import cache, partial
from pathlib import Path

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import BadInput, BuildFailed, Inconclusive
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.builds import Build
from kuberepro.steps.lifecycle import READY_SECONDS
from kuberepro.subjects import settings
from kuberepro.subjects.drivers.controller import ControllerDriver
from kuberepro.subjects.installation import Installation
from kuberepro.subjects.operator import Operator, Runnable
from kuberepro.subjects.shipped import Shipped
from kuberepro.subjects.sources import choice
from kuberepro.subjects.workloads import Workloads

_ANY_NAMESPACE = "kr-check"


class ProcessDriver(ControllerDriver):
    abilities = frozenset(Ability)
    is_supervised = True
    _running: tuple[Operator, Installation] | None = None

    @property
    def acts_everywhere(self) -> bool:
        return True

    @property
    def may_serve_webhooks(self) -> bool:
        return self.subject.uses("webhook.") or bool(self.file.manifests and self.file.deployments)

    def check_runnable(self) -> None:
        for name in self.subject.processes:
            if not settings.command_uses(self.subject, name, self.build):
                raise BadInput(
                    f"the command in {self.subject.path} never uses the build {self.build.label}; "
                    "put (( build.path )) in it"
                )

    def check_ahead(self, store: Store, kubernetes: str | None) -> None:
        for build in (self.build, *self.scenario.other_builds.values()):
            shipped = self.load(store, build).shipped
            try:
                shipped.crds()
                Workloads(self.subject, shipped.manifests(store, _ANY_NAMESPACE, kubernetes), _ANY_NAMESPACE)
            except BadInput as error:
                if shipped.checkout:  # a bisection steps over such a commit
                    raise BuildFailed(f"in {build.label}, {error}") from error
                raise

    def prefetch(self, store: Store) -> None:
        self.check_ahead(store, None)

    def files(self, backend: Backend, spec: ClusterSpec) -> list[Path]:
        own = super().files(backend, spec)
        return [*own, *self.load(backend.store, self.build).shipped.files()] if own else []

    def load(self, store: Store, build: Build) -> Runnable:
        """The tested build, or another that the scenario runs."""
        executables = choice.fetch(store, self.subject, build)
        specs = self.subject.processes.items()
        processes = {name: (spec, each) for (name, spec), each in zip(specs, executables, strict=False)}
        return Runnable(processes, Shipped.of(self.scenario, executables[0].version, executables[0].checkout))

    def start(self, sandbox: Sandbox, store: Store) -> None:
        load, controller = cache(partial(self.load, store)), self.scenario.file.controller
        present = load(self.build).processes
        for _, executable in list(present.values())[:1]:
            sandbox.variables.set_build(executable.version)
        installation = Installation(sandbox, store, self.stack)
        operator = Operator(sandbox, installation, self.build, load)
        self._running = operator, installation
        operator.set_up(self.scenario.other_builds.get(controller.first_build or "", self.build))
        if len(present) < len(self.subject.processes) or not self.file.processes:
            self.start_scaffolding(sandbox, installation)
        if self.evidence == "real" and present and (absent := self.subject.processes.keys() - present.keys()):
            sandbox.result.scaffolding.append(
                f"nothing in place of {', '.join(sorted(absent))}, as the build is one file"
            )
        if not controller.is_manual:
            operator.start(self.subject.name, None, READY_SECONDS)

    def health(self) -> Inconclusive | None:
        return self._running[0].health() if self._running else None

    def keep(self, sandbox: Sandbox) -> list[str]:
        """On a cluster that other attempts use, or with a port that they need, it would be in their way."""
        cluster = sandbox.environment.cluster
        if (
            not self._running
            or self._running[1].has_fixed_port
            or not cluster.disposable
            or sandbox.tenant.has_neighbours
        ):
            return []
        operator = self._running[0]
        hints = operator.describe_running()
        if cluster.warm:
            operator.leave_running()
        elif hints:
            sandbox.environment.stack.enter_context(sandbox.stack.pop_all())
        return hints

    def stop(self) -> None:
        if self._running:
            self._running[0].kill()
        super().stop()
