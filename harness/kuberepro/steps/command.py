"""What the steps share that run a program."""

import json
import shlex
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from kuberepro.base.errors import Crash, Inconclusive, Outage, Refused
from kuberepro.base.processes import Process, tail
from kuberepro.base.waiting import until
from kuberepro.engine.crashes import CrashDetector
from kuberepro.engine.health import FailedStep
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.fallible import FallibleStep, Outcome

MAX_OUTPUT_BYTES = 16 * 2**20
MAX_JSON_DEPTH = 100


class CommandStep(FallibleStep):
    result_fields = ("exit", "stdout", "stderr", "json")


@dataclass(frozen=True)
class Invocation:
    argv: list[str]
    env: dict[str, str] = field(default_factory=dict)
    stdin: str = ""
    folder: str = "."


class Command:
    """The program of one step. `invocation` is asked each time that it is run."""

    def __init__(self, step: CommandStep, context: Context, invocation: Callable[[], Invocation]) -> None:
        self._sandbox = context.sandbox
        self._step = step
        self._timeout = context.timeout
        self._invocation = invocation
        self._process: Process | None = None
        self._line = ""
        self._earlier_failed_requests = 0
        self._judged = False  # how a background step that may fail has ended

    def perform(self) -> Outcome:
        sandbox, detector = self._sandbox, self._start()
        process = detector.process
        sandbox.health.suspect(detector.command_crash)
        if self._step.outlasts_its_turn:
            sandbox.health.supervise(lambda: self._background_fault(detector))
            if self._step.id:
                silent = {"exit": None, "stdout": "", "stderr": "", "json": None}
                sandbox.variables.follow(self._step.id, lambda: _result(process), silent)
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

    def go_on_after(self, failure: Inconclusive | None, result: StepResult) -> None:
        if isinstance(failure, Outage):
            silent = result | {"stdout": "", "stderr": "", "json": None, "skipped": False}
            error = Outage(f"{self._line} met an outage: {failure}")
            self._sandbox.health.failed_steps.append(FailedStep(error, self._step.id, [silent]))

    def _start(self) -> CrashDetector:
        sandbox, invocation = self._sandbox, self._invocation()
        workspace, argv = sandbox.workspace, invocation.argv
        self._line = shlex.join(argv)
        sandbox.secrecy.learn_from_text(invocation.stdin)
        sandbox.secrecy.learn_from_arguments(argv)
        sandbox.propagation.rely_on_controllers()
        sandbox.propagation.wait_for_admission()
        self._earlier_failed_requests = len(sandbox.tenant.failed_requests)
        detector = workspace.start(argv[0], argv, invocation.env, invocation.stdin, folder=invocation.folder)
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
        self._sandbox.health.check_may_go_on()  # reads the audit log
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

    def transcript(self) -> str:
        if not self._process:
            return ""
        result = _result(self._process)
        self._sandbox.secrecy.learn_from_text(result["stdout"])
        ending = "[still running]" if result["exit"] is None else f"[exit {result['exit']}]"
        output = filter(None, (result["stdout"].rstrip(), result["stderr"].rstrip()))
        return "\n".join([f"$ {self._line}", *output, ending])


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
