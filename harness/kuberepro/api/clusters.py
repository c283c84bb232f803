"""Drives a cluster from Python, with the same steps and checks that scenarios use."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from kuberepro.backends.choice import choose, resolve_versions
from kuberepro.backends.cluster import Backend
from kuberepro.base.errors import BadInput, CleanupFailed, Inconclusive
from kuberepro.downloads.store import Store
from kuberepro.engine import sealing
from kuberepro.engine.environment import Environment
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.tenants import Company, Needs
from kuberepro.loading.parsing import parse_step
from kuberepro.loading.problems import Problems
from kuberepro.loading.subject_files import find_subject_files, load_subject
from kuberepro.options import Options
from kuberepro.reporting import text
from kuberepro.reporting.terminal import Display
from kuberepro.results.record import Result
from kuberepro.scenario import manifests
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject
from kuberepro.steps.runner import StepRunner
from kuberepro.subjects import tools

Manifest = dict[str, Any] | list[dict[str, Any]] | Path


@contextmanager
def cluster(k8s: str | None = None, **options: Any) -> Iterator["Cluster"]:
    """A cluster for the length of the block: a warm one if there is one, else a new one."""
    display = Display()
    with choose(Options.of({"k8s": k8s, **options}), display.notify, display.download) as backend:
        version, *others = resolve_versions(backend, backend.options.k8s)
        if others:
            raise BadInput(f"a cluster has one version, and '{k8s}' names several")
        with start(backend, version) as running:
            yield running


@contextmanager
def start(backend: Backend, version: str | None) -> Iterator["Cluster"]:
    with ExitStack() as stack:
        started = stack.enter_context(backend.start(replace(backend.plain_spec(version), owner="Python")))
        yield Cluster(Environment(stack, started, backend.options, Company(), Display().notify), backend)


class Cluster:
    def __init__(self, environment: Environment, backend: Backend) -> None:
        self._environment = environment
        self._backend = backend

    @property
    def version(self) -> str:
        """As the server reports it, such as `v1.29.4`."""
        return self._environment.cluster.version

    @contextmanager
    def namespace(self, alias: str | None = None) -> Iterator["Namespace"]:
        """A fresh namespace. `namespace` fields whose value is `alias` get its name. What it creates goes with it."""
        environment, empty = self._environment, self._environment.folder / "python"
        empty.mkdir(exist_ok=True)
        file = ScenarioFile.model_construct(title="", namespace=alias, outcomes={})
        scenario = Scenario(empty / "scenario.yaml", file, Subject("kubernetes"), {}, {}, {})
        result = Result(scenario.name, "", "kubernetes", self._backend.name, self.version, "", "real", "")
        with ExitStack() as removal, ExitStack() as stack:
            sandbox = Sandbox(stack, environment, scenario, result, Needs())
            sandbox.propagation.needs_discovery = True
            removal.callback(_remove, sandbox)
            sandbox.open_namespace()
            yield Namespace(sandbox, self._backend.store)


def _remove(sandbox: Sandbox) -> None:
    if stuck := sandbox.environment.cleaner.remove(sandbox.client.api.checks):
        raise CleanupFailed(f"left behind: {', '.join(stuck)}")
    if (
        stuck := sandbox.environment.cleaner.wait_for_departures()
    ):  # nothing declares the names that the next test will want
        raise CleanupFailed(f"left behind: {', '.join(stuck)}")


class Namespace:
    """Each method is a scenario's step. One that fails raises AssertionError, with expected against actual."""

    def __init__(self, sandbox: Sandbox, store: Store) -> None:
        self.name: str = sandbox.namespace
        self._sandbox = sandbox
        self._store = store

    @property
    def kubeconfig(self) -> Path:
        """For a client of your own. Its default namespace is this one."""
        return self._sandbox.workspace.kubeconfig

    def step(self, **keys: Any) -> dict[str, Any]:
        """Any step, with the keys of the format (`with_`, `as_` and `for_` for Python's keywords). Gives its result."""
        sandbox = self._sandbox
        tree = {key.rstrip("_"): value for key, value in keys.items()}
        problems = Problems(Path("step"), tree, [])
        step = parse_step(problems, (), tree)
        for where, message in step.problems(sandbox.scenario.subject, {}):
            problems.add(where, message)
        for capability in step.needs - sandbox.environment.cluster.capabilities:
            problems.add((), f"the step needs to {capability.value}, which this cluster cannot do")
        if any(check.requests or check.metrics not in (None, "kube-apiserver") for check in step.checks()):
            problems.add((), "only a scenario can check requests, or other metrics than the API server's")
        if problems.found:
            raise BadInput("; ".join(problem.message for problem in problems.found))
        try:
            self._equip(step)
            if late := [check.looks_back_to for check in step.checks() if check.looks_back_to]:
                raise BadInput(f"looking back to step '{late[0]}' works only in a scenario, where it is known ahead")
            return StepRunner(sandbox).run(step)
        except Inconclusive as error:
            failure = replace(sandbox.result, reason=str(error), steps=[])
            sealing.seal(failure, sandbox.secrecy, sandbox.client.redactor)
            sandbox.result.misses = []
            raise AssertionError(text.explanation(failure).removeprefix("inconclusive: ")) from None

    def create(self, manifest: Manifest) -> dict[str, Any]:
        """Gives the object as stored; of several, the last."""
        return dict(self.step(create=_objects(manifest))["object"])

    def apply(self, manifest: Manifest) -> dict[str, Any]:
        return dict(self.step(apply=_objects(manifest))["object"])

    def patch(self, target: str, patch: Any, subresource: str | None = None) -> dict[str, Any]:
        return dict(self.step(patch=target, with_=patch, subresource=subresource)["object"])

    def delete(self, target: str) -> None:
        self.step(delete=target)

    def get(self, target: str) -> dict[str, Any]:
        """`KIND/NAME` gives the object, and `KIND` the list."""
        return dict(self.step(request=target)["object"])

    def wait(self, get: str, timeout: float = 30, **check: Any) -> None:
        """Until a check holds: `wait("deployment/app", like={"status": {"replicas": 1}})`."""
        self.step(wait={"get": get, **{key.rstrip("_"): value for key, value in check.items()}}, timeout=timeout)

    def run(self, command: str | Sequence[str], stdin: str = "") -> str:
        """Gives the stdout of a command that must succeed. kubectl matches the cluster's version."""
        return str(self.step(run=command if isinstance(command, str) else list(command), stdin=stdin)["stdout"])

    def _equip(self, step: Step) -> None:
        """Puts the known tools that the step uses on PATH."""
        sandbox = self._sandbox
        files = find_subject_files(Path.cwd()) if step.tools else {}
        for name in set(step.tools) & set(files) - set(sandbox.result.tools):
            tool = load_subject(files[name])
            if tool.kind == "tool" and tool.file:
                build = tools.release_for(tool, tool.file.default, sandbox.environment.cluster.version)
                tools.provide(sandbox, self._store, tool, build)


def _objects(manifest: Manifest) -> Any:
    return manifests.read(manifest) if isinstance(manifest, Path) else manifest
