"""Runs a scenario's steps in order."""

import shlex
import time
from collections.abc import Sequence
from typing import Any

from kuberepro.base.errors import Cancelled, Inconclusive, Outage, Skip
from kuberepro.base.waiting import check_cancelled, until
from kuberepro.engine.checks import describe
from kuberepro.engine.commands import Command
from kuberepro.engine.conditions import Observer
from kuberepro.engine.requests import Exchange
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.discovery import UnknownKind
from kuberepro.results.record import StepRecord
from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.check import Check
from kuberepro.scenario.step import Step


class Refused(Inconclusive):
    """The step ran, and what it needed was not so. Only this can be turned into a skip: a fault cannot."""


def run_steps(sandbox: Sandbox, *, may_skip: bool) -> None:
    for number, step in enumerate(sandbox.scenario.file.steps, 1):
        try:
            run_step(sandbox, step)
        except Cancelled:
            raise
        except Inconclusive as error:
            sandbox.check_alive()  # a dead component explains more than the request that it broke
            record = sandbox.result.steps[-1]
            if step.otherwise and may_skip and isinstance(error, Refused | UnknownKind):
                record.status = "skipped"
                raise Skip(f"step {number} ({record.name}) does not apply here: {error}") from error
            kind = Outage if isinstance(error, Outage) else Inconclusive
            raise kind(f"step {number} ({record.name}): {error}") from error


def run_step(sandbox: Sandbox, step: Step) -> dict[str, Any]:
    record = StepRecord(step.name or _title(step), "inconclusive", time.time(), 0)
    sandbox.result.steps.append(record)
    try:
        return _run(sandbox, step, record)
    finally:
        record.seconds = time.time() - record.started


def _run(sandbox: Sandbox, step: Step, record: StepRecord) -> dict[str, Any]:
    check_cancelled()
    timeout = step.timeout or sandbox.patience
    wanted = expressions.evaluate(step.when, sandbox.current()) if step.when else True
    if not isinstance(wanted, bool):
        raise Inconclusive(f"'when' gives {wanted!r}, not true or false")
    result: dict[str, Any] = {}
    if not wanted:
        pass
    elif step.wait:
        _wait(sandbox, step.wait, timeout)
    elif step.sleep is not None:
        until(sandbox.check_alive, step.sleep, pause=0.1)
    elif step.upgrade:
        version = sandbox.site.upgrade(None if step.upgrade == "tested" else step.upgrade)
        sandbox.describe_cluster(version)
        record.detail = f"the server is now {version}"
    else:
        result = _repeat(sandbox, step, record, timeout) if step.until else _once(sandbox, step, record, timeout)
    if step.id:
        sandbox.variables[step.id] = result | {"skipped": not wanted}
    record.status = "passed" if wanted else "skipped"
    return result


def _perform(sandbox: Sandbox, step: Step, record: StepRecord, timeout: float) -> tuple[dict[str, Any], str | None]:
    action = (Command if step.run or step.process else Exchange)(sandbox, step, timeout)
    try:
        return action.perform()
    finally:
        record.detail = "\n".join(action.transcript)
        if step.background:
            sandbox.last_words.append(lambda: setattr(record, "detail", "\n".join(action.transcript)))


def _once(sandbox: Sandbox, step: Step, record: StepRecord, timeout: float) -> dict[str, Any]:
    result, failure = _perform(sandbox, step, record, timeout)
    if failure and not step.may_fail:
        raise (Refused if result.get("code") != 0 else Outage)(failure)
    return result


def _repeat(sandbox: Sandbox, step: Step, record: StepRecord, timeout: float) -> dict[str, Any]:
    own: dict[str, Any] = {}
    unknown = ""
    names: dict[str, Any] = {"self": own, step.id or "self": own}
    with Observer(sandbox, names) as observer:
        condition = observer.follow(record.name, step.until or [])

        def attempt() -> bool:
            nonlocal unknown
            sandbox.check_alive()
            try:
                own.update(_perform(sandbox, step, record, timeout)[0])
            except UnknownKind as error:
                unknown = f": {error}"
                return False
            names.update(own)
            observer.next_pass()
            return condition.holds

        if not until(attempt, timeout, pause=0.05):
            sandbox.result.misses = condition.misses()
            raise Refused(f"'until' did not hold within {timeout:g} s{'' if own else unknown}")
    return own


def _wait(sandbox: Sandbox, checks: Sequence[Check], timeout: float) -> None:
    with Observer(sandbox) as observer:
        condition, began = observer.follow("wait", checks), time.monotonic()

        def over() -> bool:
            faults = sandbox.faults()
            observer.next_pass()
            if faults and not condition.holds:
                raise Inconclusive(faults[0])
            overdue = observer.now - began > sandbox.longest_wait() + condition.needs
            return condition.holds or overdue or not (condition.live or condition.true)

        until(over, timeout + condition.needs, wake=sandbox.wake, pause=observer.pause)
        if not condition.holds:
            sandbox.result.misses = condition.misses()
            raise Refused(
                f"did not hold within {min(timeout, sandbox.longest_wait()):g} s" if condition.live else "does not hold"
            )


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
