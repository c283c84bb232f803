"""The steps that run a program: run and process."""

import json
import shlex
import signal
from contextlib import suppress
from typing import Any

from kuberepro.base.errors import Crash, Inconclusive, Outage, Refused
from kuberepro.base.processes import Process, tail
from kuberepro.base.waiting import until
from kuberepro.engine.crashes import CrashDetector
from kuberepro.engine.health import FailedStep
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario.expressions import as_text
from kuberepro.scenario.step import Step

MAX_OUTPUT_BYTES = 16 * 2**20
MAX_JSON_DEPTH = 100


class Command:
    def __init__(self, sandbox: Sandbox, step: Step, timeout: float) -> None:
        self._sandbox = sandbox
        self._step = step
        self._timeout = timeout
        self._process: Process | None = None
        self._line = ""
        self._earlier_failed_requests = 0
        self._judged = False  # how a background step that may fail has ended

    def perform(self) -> tuple[dict[str, Any], Inconclusive | None]:
        """The step's result, and how it failed if it did."""
        sandbox, detector = self._sandbox, self._start()
        process = detector.process
        sandbox.health.suspect(detector.command_crash)
        if self._step.background:
            sandbox.health.supervise(lambda: self._background_fault(detector))
            if self._step.id:
                sandbox.variables.follow(self._step.id, lambda: _result(process) | {"skipped": False})
            return _result(process), None

        def over() -> bool:
            sandbox.health.check_alive()
            return process.exit is not None or process.overflowed(MAX_OUTPUT_BYTES)

        if not until(over, self._timeout, wake=sandbox.wake, pause=0.1):
            process.kill()
            raise Outage(f"{process.name} did not finish within {self._timeout:g} s")
        if trouble := _trouble(process):
            raise trouble
        return _result(process), self._failure(detector)

    def go_on_after(self, failure: Inconclusive | None, result: dict[str, Any]) -> None:
        """Remembers an outage that does not end the case."""
        if isinstance(failure, Outage):
            silent = result | {"stdout": "", "stderr": "", "json": None, "skipped": False}
            error = Outage(f"{self._line} met an outage: {failure}")
            self._sandbox.health.failed_steps.append(FailedStep(error, self._step.id, [silent]))

    def _start(self) -> CrashDetector:
        sandbox, step, fill = self._sandbox, self._step, self._sandbox.variables.fill
        workspace = sandbox.workspace
        if step.process:
            parameters = [f"--param={name}={as_text(value)}" for name, value in fill(step.parameters).items()]
            argv, stdin = ["oc", "process", "--local", "--output=json", f"--filename={step.process}", *parameters], ""
        else:
            words = [word for item in fill(step.run) for word in (item if isinstance(item, list) else [item])]
            argv = list(map(as_text, words))
            if not argv:
                raise Inconclusive("the command is empty")
            given = fill(step.stdin)
            stdin = given if isinstance(given, str) else json.dumps(given)
        self._line = shlex.join(argv)
        sandbox.secrecy.learn_from_text(stdin)
        sandbox.secrecy.learn_from_arguments(argv)
        env = {name: as_text(value) for name, value in fill(step.env).items()}
        sandbox.tenant.relies_on_controllers = True
        sandbox.make_kinds_known()
        sandbox.wait_for_admission()
        self._earlier_failed_requests = len(sandbox.tenant.failed_requests)
        detector = workspace.start(argv[0], argv, env, stdin)
        self._process = detector.process
        return detector

    def _failure(self, detector: CrashDetector) -> Inconclusive | None:
        """An exit status is a real "no" only if nothing crashed, and the server did not fail the command."""
        process = detector.process
        if not process.exit:
            return None
        if crash := detector.command_crash():
            return crash
        message = f"exit {process.exit}: {tail(process.errors() or process.output())}"
        self._sandbox.check_may_go_on()  # reads the audit log
        if failed := self._sandbox.tenant.failed_requests[self._earlier_failed_requests :]:
            return Outage(f"{failed[-1]}, and then {message}")
        return Refused(message)

    def _background_fault(self, detector: CrashDetector) -> Inconclusive | None:
        fault: Inconclusive | None = _trouble(detector.process)
        if not fault and detector.process.exit is not None and not self._judged:
            self._judged = self._step.may_fail
            fault = self._failure(detector)
            if self._step.may_fail:
                self.go_on_after(fault, _result(detector.process))
                return None
        return fault and type(fault)(f"in the background, {self._line}: {fault}")

    @property
    def transcript(self) -> list[str]:
        if not self._process:
            return []
        result = _result(self._process)
        self._sandbox.secrecy.learn_from_text(result["stdout"])
        ending = "[still running]" if result["exit"] is None else f"[exit {result['exit']}]"
        return [f"$ {self._line}", *filter(None, (result["stdout"].rstrip(), result["stderr"].rstrip())), ending]


def _result(process: Process) -> dict[str, Any]:
    exit = process.exit  # before the output, so that a finished command's output is whole
    result = {"exit": exit, "stdout": process.output(MAX_OUTPUT_BYTES), "stderr": process.errors(MAX_OUTPUT_BYTES)}
    with suppress(ValueError, RecursionError):
        parsed = json.loads(str(result["stdout"]))
        if not _is_deeper_than(MAX_JSON_DEPTH, parsed):
            return result | {"json": parsed}
    return result | {"json": None}


def _is_deeper_than(depth: int, value: Any) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper_than(depth - 1, child) for child in children)


def _trouble(process: Process) -> Crash | None:
    """What `may_fail` does not cover, because the command never gave its answer."""
    if process.overflowed(MAX_OUTPUT_BYTES):
        process.kill()
        return Crash(f"{process.name} printed more than {MAX_OUTPUT_BYTES >> 20} MiB and was stopped")
    if process.exit in (-signal.SIGKILL, -signal.SIGTERM):
        return Crash(f"{process.name} was killed by signal {-(process.exit or 0)}")
    return None
