"""Runs a scenario's steps in order."""

import shlex
import time
from typing import Any

from kuberepro.base.errors import Cancelled, Inconclusive, Outage, Refused, Skip
from kuberepro.base.waiting import check_cancelled, until
from kuberepro.engine import waits
from kuberepro.engine.checks import describe
from kuberepro.engine.commands import Command
from kuberepro.engine.requests import Exchange
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.discovery import UnknownKind
from kuberepro.results.record import StepRecord
from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.step import Step


def run_steps(sandbox: Sandbox, *, may_skip: bool) -> None:
    for number, step in enumerate(sandbox.scenario.file.steps, 1):
        try:
            run_step(sandbox, step)
        except Cancelled:
            raise
        except Inconclusive as error:
            record = sandbox.result.steps[-1]
            sandbox.health.check_alive()  # a dead component explains more than the request that it broke
            if step.otherwise and may_skip and isinstance(error, Refused):
                sandbox.check_sound()
                record.status = "skipped"
                raise Skip(f"step {number} ({record.name}) does not apply here: {error}") from error
            error.args = (f"step {number} ({record.name}): {error}",)
            raise


def run_step(sandbox: Sandbox, step: Step) -> dict[str, Any]:
    record = StepRecord(step.name or _title(step), "inconclusive", time.time(), 0)
    sandbox.result.steps.append(record)
    sandbox.secrecy.step_begins(step, record)
    try:
        return _run(sandbox, step, record)
    finally:
        record.seconds = time.time() - record.started


def _run(sandbox: Sandbox, step: Step, record: StepRecord) -> dict[str, Any]:
    check_cancelled()
    sandbox.bookmarks.step_begins(step.id)
    timeout = step.timeout or sandbox.timeouts.default
    wanted = expressions.evaluate(step.when, sandbox.variables.current()) if step.when else True
    if not isinstance(wanted, bool):
        raise Inconclusive(f"'when' gives {wanted!r}, not true or false")
    result: dict[str, Any] = {}
    if not wanted:
        pass
    elif step.wait:
        waits.wait(sandbox, step.wait, timeout)
    elif step.sleep is not None:
        until(sandbox.health.check_alive, step.sleep, pause=0.1)
    elif step.upgrade:
        version = sandbox.environment.upgrade(None if step.upgrade == "tested" else step.upgrade)
        sandbox.variables.set_version(version)
        record.detail = f"the server is now {version}"
    else:
        action = (Command if step.run or step.process else Exchange)(sandbox, step, timeout)
        result = _repeat(sandbox, step, record, action, timeout) if step.until else _once(sandbox, step, record, action)
    sandbox.check_may_go_on()
    sandbox.secrecy.step_ends()
    sandbox.make_kinds_known()
    if step.id:
        sandbox.variables.set_result(step.id, result | {"skipped": not wanted})
    record.status = "passed" if wanted else "skipped"
    return result


def _perform(action: Command | Exchange, record: StepRecord) -> tuple[dict[str, Any], Inconclusive | None]:
    try:
        return action.perform()
    finally:
        _transcribe(action, record)


def _transcribe(action: Command | Exchange, record: StepRecord) -> None:
    record.detail = "\n".join(action.transcript)


def _once(sandbox: Sandbox, step: Step, record: StepRecord, action: Command | Exchange) -> dict[str, Any]:
    if step.background:
        sandbox.finalizers.append(lambda: _transcribe(action, record))
    result, failure = _perform(action, record)
    if failure and not step.may_fail:
        raise failure
    action.go_on_after(failure, result)
    return result


def _repeat(
    sandbox: Sandbox, step: Step, record: StepRecord, action: Command | Exchange, timeout: float
) -> dict[str, Any]:
    result: dict[str, Any] = {}
    failure: Inconclusive | None = None
    outage: Outage | None = None  # the last one that any try met

    def seen_as(step_id: str | None, own: dict[str, Any]) -> dict[str, Any]:
        return {**own, "self": own, step_id or "self": own} if step_id == step.id else {step_id or "": own}

    with sandbox.new_observer() as observer:
        waiting = waits.Wait(sandbox, observer, step.until or [])

        def attempt() -> bool:
            nonlocal result, failure, outage
            sandbox.health.check_alive()
            try:
                result, failure = _perform(action, record)
            except UnknownKind as error:
                failure = error
                return False
            outage = failure if isinstance(failure, Outage) else outage
            return waiting.look(seen_as(step.id, result))

        if not until(attempt, timeout, pause=0.05):
            message = f"'until' did not hold within {timeout:g} s"
            if not result and failure:
                raise type(failure)(f"{message}: {failure}")
            timed_out = waiting.failure(record.name, message)
            raise Outage(f"{message}, and met an outage: {outage}") if outage else timed_out
        action.go_on_after(failure, result)
        waits.accept_expected_failures(sandbox.health, observer, waiting.condition, seen_as)
    return result


def _title(step: Step) -> str:
    value = getattr(step, step.action)
    if step.run:
        return shlex.join(step.run)
    if step.wait:
        return "wait for " + "; ".join(describe(check) or "any of several" for check in step.wait)
    if step.request:
        return f"{step.request.method} {step.request.path}"
    if isinstance(value, list):
        return f"{step.action} " + ", ".join(map(_object_title, manifests.unwrap(value)))
    return f"{step.action} {value}"


def _object_title(item: Any) -> str:
    return f"{item['kind']} {manifests.name_of(item)}".strip() if isinstance(item, dict) else str(item)
