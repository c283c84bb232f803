"""A controller that runs as processes on this machine, as steps see it: they stop it, start it and upgrade it."""

import re
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any

from kuberepro.base.errors import Crash, Inconclusive, Outage, Skip
from kuberepro.base.sockets import is_listening
from kuberepro.base.waiting import wait_for
from kuberepro.base.watchdog import end_processes_with
from kuberepro.engine import tool_access
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube import kubeconfig
from kuberepro.scenario import builds, expressions
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import ProcessSpec
from kuberepro.subjects import settings
from kuberepro.subjects.container_settings import OWN_VARIABLES, ContainerSettings
from kuberepro.subjects.installation import Installation
from kuberepro.subjects.managed_process import ManagedProcess
from kuberepro.subjects.shipped import Shipped
from kuberepro.subjects.sources.source import Executable


@dataclass(frozen=True)
class Runnable:
    """A build, ready to be started."""

    processes: dict[str, tuple[ProcessSpec, Executable]]  # empty for the build that does nothing
    shipped: Shipped


def write_kubeconfig(sandbox: Sandbox, installation: Installation, process: str) -> Path:
    """Gives a process of the subject its identity: its ServiceAccount if it has one, and its way to the server."""
    account = installation.workloads.account_of(process)
    faults = sandbox.faults if Ability.INJECT_FAULTS in sandbox.scenario.subject_needs else None
    access = tool_access.grant_to_subject(
        sandbox.stack, sandbox.environment, sandbox.client, sandbox.tenant, account, faults
    )
    if account and (note := f", but {process} as ServiceAccount {account.name}") not in sandbox.result.ran_as:
        sandbox.result.ran_as += note
    return kubeconfig.write(
        _kubeconfig_of(sandbox, process), access, account.namespace if account else sandbox.namespace
    )


def _kubeconfig_of(sandbox: Sandbox, process: str) -> Path:
    return sandbox.workspace.home / f"kubeconfig-{process}"


class Operator:
    """It provides the sandbox's `controls`."""

    def __init__(
        self, sandbox: Sandbox, installation: Installation, tested: Build, load: Callable[[Build], Runnable]
    ) -> None:
        self._sandbox = sandbox
        self._subject = sandbox.scenario.subject
        self._installation = installation
        self._tested = tested
        self._load = load
        self._processes = {name: ManagedProcess(name) for name in self._subject.processes}
        self._builds: dict[str, Build] = {}  # the one that each process ran last, or is to run first
        self._installed: Build | None = None
        self._tested_has_run = False

    def set_up(self, first: Build) -> None:
        """Installs the build that is to run first, and makes the subject known to the sandbox."""
        sandbox = self._sandbox
        self._install(first)
        present = {name for build in (first, self._tested) for name in self._load(build).processes}
        if present:
            self._processes = {name: each for name, each in self._processes.items() if name in present}
        self._builds = dict.fromkeys(self._processes, first)
        for name, process in self._processes.items():
            sandbox.logs.add(name, process.log)
            sandbox.health.suspect(process.doubt)
        sandbox.logs.add(self._subject.name, *(process.log for process in self._processes.values()))
        sandbox.health.confirm_later(self._confirm_tested_has_run)
        sandbox.health.require_for_fixed(self._check_it_could_send_requests)
        sandbox.controls = self

    @property
    def does_nothing(self) -> bool:
        return self._tested == builds.IDLE

    def is_running(self, name: str) -> bool:
        return any(each.is_running for each in self._named(name))

    def is_stopped(self, name: str) -> bool:
        return not all(each.is_running for each in self._named(name))

    def health(self) -> Crash | None:
        return next(filter(None, (each.health() for each in self._processes.values())), None)

    def stop(self, name: str, signal: int, grace: float) -> int | None:
        statuses = [each.stop(signal, grace) for each in self._named(name)]
        for each in self._named(name):  # as in a container, nothing that it has started lives on
            end_processes_with(f"KUBECONFIG={_kubeconfig_of(self._sandbox, each.name)}")
        return next(filter(None, statuses), statuses[0])

    def start_tested(self, name: str, timeout: float) -> None:
        self.start(name, self._tested, timeout)

    def start(self, name: str, build: Build | None, timeout: float) -> None:
        stopped = [each for each in self._named(name) if not each.is_running]
        if build:
            if len(stopped) < len(self._named(name)):
                raise Inconclusive(f"a process of {name} is still running, and would stay on its build; use restart")
            self._install(build)
            self._builds |= {each.name: build for each in stopped}
        for each in stopped:
            self._launch(each)
        for each in stopped:
            self._wait_until_ready(each, timeout)
        if self._installation.has_webhooks and not self.is_stopped(self._subject.name):
            port = self._installation.webhook_port
            self._wait(f"a webhook server on port {port}", lambda: is_listening(port), self._subject.name, timeout)

    def metrics(self, name: str) -> str:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        if self.does_nothing:
            return ""
        texts = []
        for each in self._named(name):
            try:
                with direct.open(f"http://127.0.0.1:{each.metrics_port}/metrics", timeout=10) as response:
                    texts.append(response.read().decode(errors="replace"))
            except (OSError, HTTPException) as error:
                raise Outage(f"the metrics of {each.name} cannot be read: {error}") from error
        return "\n".join(texts)

    def kill(self) -> None:
        for each in self._processes.values():
            each.kill()

    def describe_running(self) -> list[str]:
        """A line for each process that is alive."""
        alive = [process for each in self._processes.values() if (process := each.process) and process.exit is None]
        return [f"{each.name} is still running, as process {each.pid}. Its log is {each.stdout}" for each in alive]

    def leave_running(self) -> None:
        for each in self._processes.values():
            each.leave_running(self._sandbox.workspace)

    def _named(self, name: str) -> list[ManagedProcess]:
        if name == self._subject.name:
            return list(self._processes.values())
        if name not in self._processes:
            raise Skip(f"needs the process {name}, which the build {self._tested.label} does not have; give a folder")
        return [self._processes[name]]

    def _install(self, build: Build) -> None:
        if build == self._installed:
            return
        runnable = self._load(build)
        self._installation.install(runnable.shipped, serves_webhooks=bool(runnable.processes))
        self._installed = build
        for name, (_, executable) in list(runnable.processes.items())[:1]:
            settings.equip(self._sandbox, self._subject, executable, self._own_variables(name))

    def _own_variables(self, name: str) -> dict[str, Any]:
        return {
            "kubeconfig": str(_kubeconfig_of(self._sandbox, name)),
            "webhook": {"port": self._installation.webhook_port, "certs": str(self._installation.certificates)},
            "metrics": {"port": self._processes[name].metrics_port},
        }

    def _launch(self, process: ManagedProcess) -> None:
        sandbox, name, build = self._sandbox, process.name, self._builds[process.name]
        self._tested_has_run |= build == self._tested
        if name not in (processes := self._load(build).processes):
            process.is_running = True
            return
        spec, executable = processes[name]
        self._record(name, build, executable)
        settings.link_on_path(sandbox, name, executable)
        argv, env = self._command(name, spec, executable)
        env["KUBECONFIG"] = str(write_kubeconfig(sandbox, self._installation, name))
        sandbox.propagation.rely_on_controllers()
        sandbox.propagation.wait_for_admission()
        process.start(sandbox.workspace, argv, env, executable.path)
        if executable.digest:
            settings.confirm_it_runs(sandbox, self._subject, executable, [*spec.command, *spec.args])

    def _command(self, name: str, spec: ProcessSpec, executable: Executable) -> tuple[list[str], dict[str, str]]:
        """Its arguments and variables, in order from its image, its Deployment, the subject file and the scenario."""
        sandbox, installation, home = self._sandbox, self._installation, self._sandbox.workspace.home
        variables = settings.variables_for(self._subject, executable, sandbox.namespace, home) | self._own_variables(
            name
        )
        has_own_command = "command" in spec.model_fields_set
        shipped_arguments = [] if has_own_command else list(executable.arguments)
        env = {key: value for key, value in executable.env.items() if key not in OWN_VARIABLES}
        if workload := installation.workloads.by_process.get(name):
            certificates = installation.certificates if installation.has_webhooks else None
            port_for = partial(installation.port_for, name)
            container = ContainerSettings(workload, sandbox.client, home / "volumes" / name, port_for, certificates)
            if workload.container.get("command") or workload.container.get("args"):
                shipped_arguments = container.arguments(with_command=not has_own_command)
            env |= container.env
        command, last = expressions.fill([spec.command, spec.args], variables)
        scenario = sandbox.scenario.file.controller
        in_scenario = {key: variables[key] for key in ("webhook", "metrics")} | sandbox.variables.current()
        added_arguments, added_env = sandbox.variables.fill([scenario.args, scenario.env], in_scenario)
        env |= settings.environment(self._subject, variables)
        env |= {key: expressions.as_text(value) for key, value in added_env.items()}
        return list(map(expressions.as_text, [*command, *shipped_arguments, *last, *added_arguments])), env

    def _record(self, name: str, build: Build, executable: Executable) -> None:
        """Puts the checksums into the result. Those of another build than the tested one have its name."""
        digests, label = self._sandbox.result.digests, "" if build == self._tested else f" {build.label}"
        if executable.digest:
            digests[f"{name}{label}"] = executable.digest
        digests |= {f"{self._subject.name}{label} {what}": value for what, value in executable.origin.items()}

    def _wait_until_ready(self, managed: ManagedProcess, timeout: float) -> None:
        processes, process = self._load(self._builds[managed.name]).processes, managed.process
        if process and (pattern := processes[managed.name][0].ready):
            what = f"{managed.name} to log '{pattern}'"
            self._wait(what, lambda: re.search(pattern, process.output()), managed.name, timeout)

    def _wait(self, what: str, probe: Callable[[], object], name: str, timeout: float) -> None:
        """Waits for the probe, or until a fault has killed the process."""
        wait_for(what, lambda: self.is_stopped(name) or probe(), self._sandbox.health.check_alive, timeout)

    def _check_it_could_send_requests(self) -> None:
        """A controller that is stopped or stuck sends no requests, whatever bug it has."""
        sandbox, name = self._sandbox, self._subject.name
        fixed = (part for check in sandbox.scenario.file.outcomes["fixed"] for part in check.walk())
        if self.does_nothing or not any(each.requests and (each.absent or each.for_) for each in fixed):
            return
        if self.is_stopped(name):
            raise Inconclusive(
                f"{name} is stopped, so its lack of requests shows nothing; start it before the outcomes"
            )
        if sandbox.faults.holds_a_request:
            raise Inconclusive(
                f"{name} is waiting for a held request, so its lack of requests shows nothing; heal that"
            )

    def _confirm_tested_has_run(self) -> None:
        if not self._tested_has_run:
            raise Inconclusive(
                f"the build {self._tested.label} was never started, so the outcome says nothing about it"
            )
