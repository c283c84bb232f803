"""The steps that run a program: run and process."""

import json
import shlex
import signal
from contextlib import suppress
from typing import Any

from kuberepro.base.errors import Inconclusive, Outage
from kuberepro.base.processes import Process, python_module, tail
from kuberepro.base.waiting import until
from kuberepro.engine.evidence import learn_from_output
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.expressions import as_text
from kuberepro.scenario.step import Step

MAX_OUTPUT_BYTES = 16 * 2**20


class Command:
    def __init__(self, sandbox: Sandbox, step: Step, timeout: float) -> None:
        self._sandbox = sandbox
        self._step = step
        self._timeout = timeout
        self._process: Process | None = None
        self._line = ""

    def perform(self) -> tuple[dict[str, Any], str | None]:
        """The step's result, and why it failed if it did."""
        sandbox, process = self._sandbox, self._start()
        if self._step.background:
            sandbox.fault_finders.append(lambda: self._background_faults(process))
            if self._step.id:
                sandbox.running[self._step.id] = lambda: _result(process) | {"skipped": False}
            return _result(process), None

        def over() -> bool:
            sandbox.check_alive()
            return process.exit is not None or process.overflowed(MAX_OUTPUT_BYTES)

        if not until(over, self._timeout, wake=sandbox.wake, pause=0.1):
            process.kill()
            raise Inconclusive(f"{process.name} did not finish within {self._timeout:g} s")
        if trouble := _trouble(process):
            raise Outage(trouble)
        return _result(process), _failure(process)

    def _start(self) -> Process:
        sandbox, step = self._sandbox, self._step
        workspace = sandbox.workspace
        if step.process:
            parameters = {name: as_text(value) for name, value in sandbox.fill(step.parameters).items()}
            shown = ["oc", "process", "--local", "-f", step.process, *(f"{k}={v}" for k, v in parameters.items())]
            job = {"oc": str(workspace.bin / "oc"), "template": step.process, "parameters": parameters}
            argv, stdin = python_module("kuberepro.kube.oc_driver"), json.dumps(job)
        else:
            words = [word for item in sandbox.fill(step.run) for word in (item if isinstance(item, list) else [item])]
            argv = shown = list(map(as_text, words))
            if not argv:
                raise Inconclusive("the command is empty")
            given = sandbox.fill(step.stdin)
            stdin = given if isinstance(given, str) else json.dumps(given)
        self._line = shlex.join(shown)
        learn_from_output(sandbox, stdin)
        env = {name: as_text(value) for name, value in sandbox.fill(step.env).items()}
        self._process = workspace.start(shown[0], argv, env, stdin)
        return self._process

    def _background_faults(self, process: Process) -> list[str]:
        fault = _trouble(process) or (None if self._step.may_fail else _failure(process))
        return [f"in the background, {self._line}: {fault}"] if fault else []

    @property
    def transcript(self) -> list[str]:
        if not self._process:
            return []
        result = _result(self._process)
        learn_from_output(self._sandbox, result["stdout"])
        ending = "[still running]" if result["exit"] is None else f"[exit {result['exit']}]"
        return [f"$ {self._line}", *filter(None, (result["stdout"].rstrip(), result["stderr"].rstrip())), ending]


def _result(process: Process) -> dict[str, Any]:
    exit = process.exit  # before the output, so that a finished command's output is whole
    result = {"exit": exit, "stdout": process.output(MAX_OUTPUT_BYTES), "stderr": process.errors(MAX_OUTPUT_BYTES)}
    with suppress(ValueError, RecursionError):
        return result | {"json": json.loads(str(result["stdout"]))}
    return result | {"json": None}


def _failure(process: Process) -> str | None:
    return f"exit {process.exit}: {tail(process.errors() or process.output())}" if process.exit else None


def _trouble(process: Process) -> str | None:
    """What `may_fail` does not cover, because it says nothing about the command."""
    if process.overflowed(MAX_OUTPUT_BYTES):
        process.kill()
        return f"{process.name} printed more than {MAX_OUTPUT_BYTES >> 20} MiB and was stopped"
    if process.exit in (-signal.SIGKILL, -signal.SIGTERM):
        return f"{process.name} was killed by signal {-(process.exit or 0)}"
    return None
