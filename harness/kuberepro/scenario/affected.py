"""Which of the catalog's bugs a Kubernetes version has, from what the scenarios record and with no cluster."""

from dataclasses import dataclass
from typing import Literal

from kuberepro.base import versions
from kuberepro.scenario import builds
from kuberepro.scenario.scenario import Scenario

State = Literal["present", "absent", "unknown"]


@dataclass(frozen=True)
class Answer:
    state: State
    basis: Literal["measured", "inferred"] | None
    why: str


def answer(scenario: Scenario, version: str) -> Answer:
    """Measured means that this very patch is named. A range, or agreeing neighbours, only let us infer."""
    file, wanted = scenario.file, versions.padded(versions.parse(version))
    ranges = file.requires.kubernetes
    if ranges and not any(wanted in versions.Range.parse(each) for each in ranges):
        return Answer("absent", "inferred", f"the scenario needs Kubernetes {' or '.join(ranges)}")
    if outcome := builds.known_on(file, version, version):
        return Answer(_state(outcome), "inferred", f"recorded as {outcome} on this Kubernetes version")
    claims = builds.recorded(file, scenario.proof)
    if outcome := next((outcome for span, outcome in claims if span.exactly == wanted), None):
        return Answer(_state(outcome), "measured", f"{outcome} on this version")
    if outcome := builds.claimed(claims, wanted):
        return Answer(_state(outcome), "inferred", f"in a range recorded as {outcome}")
    edges = sorted(
        {(edge, outcome) for span, _ in claims for edge in span.edges() if (outcome := builds.claimed(claims, edge))}
    )
    below = next((each for each in reversed(edges) if each[0] < wanted), None)
    above = next((each for each in edges if each[0] > wanted), None)
    near = " and ".join(f"{outcome} on {'.'.join(map(str, edge))}" for edge, outcome in filter(None, (below, above)))
    if below and _state(below[1]) == (_state(above[1]) if above else "absent"):
        return Answer(_state(below[1]), "inferred", near)
    return Answer("unknown", None, near or "no version is recorded")


def _state(outcome: str) -> State:
    return "absent" if outcome == "fixed" else "present"


def group(now: Answer, after: Answer | None) -> str:
    """One of present, fixed, introduced, unknown and unaffected."""
    later = after.state if after else now.state
    if now.state == "present":
        return "fixed" if later == "absent" else "present"
    if now.state == "absent":
        return {"present": "introduced", "absent": "unaffected", "unknown": "unknown"}[later]
    return "unknown"
