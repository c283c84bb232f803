"""Puts tools on a case's PATH: those that it only uses, and one that is under test."""

from collections.abc import Iterator

from kuberepro.base.errors import Inconclusive
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import settings
from kuberepro.subjects.sources import choice
from kuberepro.subjects.sources.source import Executable


def companions(scenario: Scenario, server: str | None) -> Iterator[tuple[Subject, Build]]:
    """The tools that the scenario uses beside its subject. Without the server's version, kubectl is left out."""
    for tool, version in scenario.tools.values():
        if version or server:
            yield tool, release_for(tool, version, server or "")


def release_for(tool: Subject, version: str | None, server: str) -> Build:
    if not version and not tool.is_kubectl:
        raise Inconclusive(f"no version of {tool.name} is named; add it under requires.tools")
    return Build.release(version or packages.kubectl_version(server))


def provide(sandbox: Sandbox, store: Store, tool: Subject, build: Build) -> Executable:
    executable = choice.fetch(store, tool, build)[0]
    put_on_path(sandbox, tool, executable, executable.version if build.version else build.label)
    return executable


def put_on_path(sandbox: Sandbox, tool: Subject, executable: Executable, label: str) -> None:
    settings.equip(sandbox, tool, executable)
    settings.link_on_path(sandbox, tool.name, executable)
    sandbox.result.tools[tool.name] = label
    sandbox.result.digests[tool.name] = executable.digest
    sandbox.result.digests |= {f"{tool.name} {what}": value for what, value in executable.origin.items()}
