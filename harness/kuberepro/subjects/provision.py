"""Puts a case's build and tools in place."""

from collections.abc import Callable
from pathlib import Path

from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.base.files import digest
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.engine.requests import Exchange
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.kube.discovery import defined_by
from kuberepro.scenario import manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.loading import Scenario
from kuberepro.scenario.step import Step
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import controllers, executables, releases


def objects_of(scenario: Scenario, build: Build) -> list[Object]:
    """What a build of the subject `manifest` consists of."""
    if scenario.subject.kind != "manifest" or build.kind != "path":
        return []
    return list(scenario.parsed[build.label]) if build in scenario.proof else manifests.read(Path(build.value))


def crds_of(scenario: Scenario) -> list[Object]:
    """The CRDs by which a cluster shows that it has the subject installed."""
    present = [build for build in scenario.proof if build not in scenario.missing]
    first_build = [each for build in present[:1] for each in objects_of(scenario, build)]
    return list(filter(defined_by, [*scenario.subject.crds, *first_build]))


def runs_in_cluster(subject: Subject, build: Build) -> bool:
    released = build.kind == "version" and not executables.has_executables(subject)
    return subject.kind == "controller" and (released or build.kind in ("image", "installed"))


def provide(sandbox: Sandbox, store: Store, build: Build, notify: Callable[[str], None]) -> None:
    scenario = sandbox.scenario
    for tool, version in scenario.tools.values():
        provide_companion(sandbox, store, tool, version)
    if scenario.subject.kind == "tool":
        executable = _provide_tool(sandbox, store, scenario.subject, build)
        if executable.is_own:
            sandbox.workspace.trace_everything = True
            executables.confirm_it_runs(sandbox, scenario.subject, executable, [])
    elif scenario.subject.kind == "manifest":
        _provide_manifest(sandbox, build)
    elif runs_in_cluster(scenario.subject, build):
        releases.provide(sandbox, store, build)
    elif scenario.subject.kind == "controller":
        controllers.provide(sandbox, store, build, notify)


def provide_companion(sandbox: Sandbox, store: Store, tool: Subject, version: str | None) -> None:
    """A tool that is used, not tested."""
    _provide_tool(sandbox, store, tool, _companion(tool, version, sandbox.environment.cluster.version))


def _companion(tool: Subject, version: str | None, server: str) -> Build:
    if not version and tool.name != "kubectl":
        raise Inconclusive(f"no version of {tool.name} is named; add it under requires.tools")
    version = version or packages.kubectl_version(server)
    return Build("version", version, version)


def prefetch(store: Store, scenario: Scenario, build: Build, server: str | None) -> None:
    """Downloads what `provide` will need. Without the server's version, its kubectl cannot be told."""
    for tool, version in scenario.tools.values():
        if version or server:
            executables.locate(store, tool, _companion(tool, version, server or ""))
    if build.kind == "version" and executables.has_executables(scenario.subject):
        executables.locate(store, scenario.subject, build)
    elif build.kind != "installed" and runs_in_cluster(scenario.subject, build):
        releases.download(store, scenario, build)


def _provide_tool(sandbox: Sandbox, store: Store, tool: Subject, build: Build) -> executables.Executable:
    if build.kind == "idle":
        idle = sandbox.workspace.home / "idle"
        idle.write_text("#!/bin/sh\n")
        idle.chmod(0o755)
        executable = executables.Executable(idle, "0.0.0", digest(idle))
    else:
        executable = executables.locate(store, tool, build)
    executables.equip(sandbox, tool, executable)
    sandbox.result.tools[tool.name] = executable.version if build.kind == "version" else build.label
    sandbox.result.digests[tool.name] = executable.digest
    return executable


def _provide_manifest(sandbox: Sandbox, build: Build) -> None:
    if build.kind == "installed":
        wanted = crds_of(sandbox.scenario)
        if not wanted or len(controllers.served(sandbox.environment, wanted)) < len(wanted):
            raise Skip("the manifest's CRDs are not installed on this cluster")
        return
    step = Step.model_construct(create=objects_of(sandbox.scenario, build))
    if failure := Exchange(sandbox, step, sandbox.scenario.file.timeout).perform()[1]:
        raise type(failure)(f"the build {build.label} could not be created: {failure}")
    sandbox.result.digests["manifest"] = digest(Path(build.value))
