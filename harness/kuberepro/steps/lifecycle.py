"""What `stop`, `start` and `restart` share. Each acts on the subject, one of its processes, or a component."""

import signal
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from kuberepro.backends import readiness
from kuberepro.backends.cluster import TESTED
from kuberepro.base import versions
from kuberepro.base.errors import Crash, Inconclusive, suggestion
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import ALL_PROGRAMS, NODE_PROGRAMS, PROGRAMS
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.fields import Location, Text
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject
from kuberepro.steps.context import Context, StepResult

READY_SECONDS = 60  # at least, unless the step has a timeout of its own


def _short_name(name: Any) -> str:
    return str(name).upper().removeprefix("SIG")


SignalName = Annotated[Literal["TERM", "INT", "KILL"], BeforeValidator(_short_name)]


class LifecycleStep(Step):
    @property
    def target(self) -> str:
        return str(getattr(self, self.key))

    @property
    def concerns_subject(self) -> bool:
        return self.target not in ALL_PROGRAMS

    @property
    def expected_seconds(self) -> float:
        return 2

    @property
    def needs(self) -> frozenset[Capability]:
        if self.target in NODE_PROGRAMS:
            return frozenset({Capability.CONTROL_NODES})
        return frozenset() if self.concerns_subject else frozenset({Capability.STOP_COMPONENTS})

    @property
    def subject_needs(self) -> frozenset[Ability]:
        return frozenset({Ability.CONTROL}) if self.concerns_subject else frozenset()

    def problems(self, subject: Subject, earlier: Mapping[str, Step]) -> Iterator[tuple[Location, str]]:
        names = [*subject.process_names, *ALL_PROGRAMS]
        if self.target not in names:
            hint = suggestion(self.target, names) or f"; there are {', '.join(names)}"
            yield (self.key,), f"there is no process '{self.target}'{hint}"


class StartingStep(LifecycleStep):
    result_fields = ("ready",)

    build: Text | None = None
    """Another build to start, or `tested` for the case's own. The default is the one that ran last."""
    may_fail: bool = False
    """If the subject crashes before it is ready, the outcomes are still watched. The case can then not be `fixed`."""

    @property
    def title(self) -> str:
        return f"{super().title} as {self.build}" if self.build else super().title

    @property
    def needs(self) -> frozenset[Capability]:
        if self.build and not self.concerns_subject:
            return super().needs | {Capability.MIX_VERSIONS}
        return super().needs

    @property
    def other_build(self) -> str | None:
        return self.build if self.concerns_subject and self.build != TESTED else None

    def problems(self, subject: Subject, earlier: Mapping[str, Step]) -> Iterator[tuple[Location, str]]:
        yield from super().problems(subject, earlier)
        if not self.concerns_subject and self.build not in (None, TESTED) and not versions.is_version(self.build or ""):
            yield ("build",), f"a build of {self.target} is a version, or 'tested'"


def is_running(step: LifecycleStep, sandbox: Sandbox) -> bool:
    if step.concerns_subject:
        assert sandbox.controls
        return sandbox.controls.is_running(step.target)
    return step.target not in sandbox.environment.cluster.stopped


def is_stopped(step: LifecycleStep, sandbox: Sandbox) -> bool:
    if step.concerns_subject:
        assert sandbox.controls
        return sandbox.controls.is_stopped(step.target)
    return step.target in sandbox.environment.cluster.stopped


def stop(step: LifecycleStep, signal_name: str, context: Context) -> int | None:
    """Stops the step's target, and gives its exit status if that is known."""
    sandbox, number = context.sandbox, signal.Signals[f"SIG{signal_name}"]
    sandbox.health.check_alive()  # a crash before the stop is still a crash
    if step.concerns_subject:
        assert sandbox.controls
        return sandbox.controls.stop(step.target, number, context.timeout)
    cluster = sandbox.environment.cluster
    if "kube-apiserver" not in cluster.stopped:
        sandbox.health.check_no_restarts()
    cluster.stopped.add(step.target)
    cluster.stop_component(step.target, number)
    _accept_restarts(sandbox)
    return None


def start(step: StartingStep, context: Context) -> StepResult:
    """Starts the step's target, and waits until it is ready."""
    sandbox, timeout = context.sandbox, step.timeout or max(context.timeout, READY_SECONDS)
    if not step.concerns_subject:
        _start_component(step, sandbox)
        return {"ready": True}
    assert sandbox.controls
    try:
        if step.build == TESTED:
            sandbox.controls.start_tested(step.target, timeout)
        else:
            sandbox.controls.start(step.target, sandbox.scenario.other_builds.get(step.build or ""), timeout)
    except Crash as crash:
        if not step.may_fail or not sandbox.health.fault():
            raise
        context.record.detail = str(crash).partition("\n")[0]
        return {"ready": False}
    return {"ready": True}


def _start_component(step: StartingStep, sandbox: Sandbox) -> None:
    cluster, check_alive = sandbox.environment.cluster, sandbox.health.check_alive
    if step.target != "kube-apiserver" and "kube-apiserver" in cluster.stopped:
        raise Inconclusive(f"{step.target} cannot become ready while kube-apiserver is stopped; start that first")
    cluster.start_component(step.target, step.build)
    cluster.stopped.remove(step.target)
    if step.target in NODE_PROGRAMS:
        cluster.wait_for_node_program(step.target, check_alive)
        return
    starting = [step.target]
    if step.target == "kube-apiserver":
        readiness.wait_for_api_server(cluster.api, check_alive)
        sandbox.environment.discovery.forget_everything()
        sandbox.variables.set_version(readiness.server_version(cluster.api))
        starting = [name for name in PROGRAMS[1:] if name not in cluster.stopped]  # they have to connect again
    for name in starting if not cluster.custom_controllers else ():
        readiness.wait_for_component(name, cluster.api, check_alive)
    _accept_restarts(sandbox)


def _accept_restarts(sandbox: Sandbox) -> None:
    if "kube-apiserver" not in sandbox.environment.cluster.stopped:
        sandbox.health.accept_restarts()
