"""The Python interface: run scenarios, or drive a cluster with the same steps and checks that scenarios use."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from kuberepro.backends.choice import choose, resolve_versions
from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import BadInput, CleanupFailed, Inconclusive
from kuberepro.downloads.store import Store
from kuberepro.engine import sealing, steps
from kuberepro.engine.environment import Environment
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.tenants import Company, Needs
from kuberepro.options import Options
from kuberepro.reporting import text
from kuberepro.reporting.terminal import Display
from kuberepro.results.record import Result
from kuberepro.scenario import catalog, manifests
from kuberepro.scenario.loading import Loader, Scenario
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.problems import Problems
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject, subject_files
from kuberepro.session import Session
from kuberepro.subjects import provision

__all__ = ["BadInput", "Cluster", "Inconclusive", "Namespace", "Result", "cluster", "run", "start"]

Manifest = dict[str, Any] | list[dict[str, Any]] | Path


def run(*scenarios: str | Path, **options: Any) -> list[Result]:
    """As `kuberepro run`. The options are the command's, with underscores: `run("my-bug", k8s="1.29")`.

    If the clean-up after the last case fails, it raises Inconclusive, whose `results` has the results.
    """
    selected = catalog.select([str(each) for each in scenarios])
    with Session(Options(**options), Display()) as session:
        results = session.run(session.planner.run(selected))
    if session.runner.troubles:
        raise CleanupFailed("\n".join(session.runner.troubles), results)
    return results


@contextmanager
def cluster(k8s: str | None = None, **options: Any) -> Iterator["Cluster"]:
    """A cluster for the length of the block: a warm one if there is one, else a new one."""
    display = Display()
    with choose(Options(k8s=k8s, **options), display.notify, display.download) as backend:
        version, *others = resolve_versions(backend, backend.options.k8s)
        if others:
            raise BadInput(f"a cluster has one version, and '{k8s}' names several")
        with start(backend, version) as running:
            yield running


@contextmanager
def start(backend: Backend, version: str | None) -> Iterator["Cluster"]:
    with ExitStack() as stack:
        started = stack.enter_context(backend.start(ClusterSpec(version, owner="Python")))
        yield Cluster(Environment(stack, started, backend.options, Company()), backend)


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
            sandbox.needs_discovery = True
            removal.callback(_remove, sandbox)
            sandbox.open_namespace()
            yield Namespace(sandbox, self._backend.store)


def _remove(sandbox: Sandbox) -> None:
    if stuck := sandbox.environment.remove(sandbox.client.api.checks):
        raise CleanupFailed(f"left behind: {', '.join(stuck)}")
    if stuck := sandbox.environment.wait_for_departures():  # nothing declares the names that the next test will want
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
        problems = Problems(Path("step"), {key.rstrip("_"): value for key, value in keys.items()}, [])
        if not (step := problems.validate(Step)):
            raise BadInput("; ".join(problem.message for problem in problems.found))
        try:
            self._equip(step)
            if late := [check.looks_back_to for check in step.checks() if check.looks_back_to]:
                raise BadInput(f"looking back to step '{late[0]}' works only in a scenario, where it is known ahead")
            return steps.run_step(sandbox, step)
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
        files = subject_files(Path.cwd()) if step.run else {}
        for name in {"kubectl", *(step.run or [])[:1]} & set(files) - set(self._sandbox.result.tools):
            tool = Loader().subject(files[name])
            if tool.kind == "tool" and tool.file:
                provision.provide_companion(self._sandbox, self._store, tool, tool.file.default)


def _objects(manifest: Manifest) -> Any:
    return manifests.read(manifest) if isinstance(manifest, Path) else manifest
