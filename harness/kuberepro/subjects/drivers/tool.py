"""A tool, which is put on PATH for the steps to run."""

from kuberepro.base.errors import BadInput
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario import builds
from kuberepro.subjects import settings, tools
from kuberepro.subjects.drivers.driver import Driver


class ToolDriver(Driver):
    def check_runnable(self) -> None:
        if self.build != builds.CLUSTER and not self.scenario.runs_commands:
            raise BadInput(
                f"{self.scenario.name} has no step that runs {self.subject.name}, "
                f"so the build {self.build.label} would not run"
            )

    def check_ahead(self, store: Store, kubernetes: str | None) -> None:
        if self.build.git_ref or self.build.image:
            self.prefetch(store)

    def start(self, sandbox: Sandbox, store: Store) -> None:
        executable = tools.provide(sandbox, store, self.subject, self.build)
        sandbox.variables.set_build(executable.version)
        if executable.is_own or self.build.image:
            sandbox.workspace.trace_everything = True
            settings.confirm_it_runs(sandbox, self.subject, executable, [])
