"""A controller's case in order of time: its steps, faults and restarts, and the requests that the controller made."""

from typing import NamedTuple

from kuberepro.results.record import CUT_REQUESTS, RequestRecord, Result


class Event(NamedTuple):
    seconds: float  # since the case began
    kind: str  # step, request, refused or fault
    text: str


def events(result: Result) -> list[Event]:
    """There are none unless the subject has made requests."""
    if not result.requests:
        return []
    timed = [(each.started, "step", name) for name, each in zip(step_names(result), result.steps, strict=True)]
    timed += [(each.time, *_request(each)) for each in result.requests]
    began = min(time for time, _, _ in timed)
    return [Event(time - began, kind, text) for time, kind, text in sorted(timed, key=lambda each: each[0])]


def step_names(result: Result) -> list[str]:
    """The name of each step, after the number that messages give it."""
    names = [f"{number}. {step.name}" for number, step in enumerate(result.own_steps, 1)]
    return [result.set_up.name, *names] if result.set_up else names


def _request(record: RequestRecord) -> tuple[str, str]:
    if record.request == CUT_REQUESTS:
        return "request", f"{record.count:,} {CUT_REQUESTS}"
    text = f"{record.request}: {record.code or 'no answer'}" + (f", {record.count} times" if record.count > 1 else "")
    if record.injected:
        return "fault", f"{text} (a fault of the scenario)"
    return "request" if 100 <= record.code < 400 else "refused", text


def as_text(result: Result) -> str:
    return "\n".join(
        f"{each.seconds:7.2f} s  {'' if each.kind == 'step' else '    '}{each.text}" for each in events(result)
    )
