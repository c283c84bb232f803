"""The result of one case: plain data, the only thing that reporting sees."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from kuberepro.base.errors import BadInput, Cause

FORMAT = 1
SET_UP = "set up"  # begins the name of the record that comes before the steps
UNRECORDED = "unrecorded"
PULL_HINT = "Add --pull to run the real"  # begins a hint that a summary repeats
BORROWED = "which the build lacks"  # ends a line of scaffolding that a verification repeats
CUT_REQUESTS = "further requests, which are not stored"  # stands for them among the others
REFUSED_REQUESTS = "refused requests"  # the name of an attachment

Status = Literal["passed", "failed", "inconclusive", "skipped"]
Evidence = Literal["real", "stand-in"]
Role = Literal["", "proof", "idle", "baseline", "candidate"]
CONTROL: Role = "idle"  # the role of the build that does nothing


@dataclass
class StepRecord:
    name: str
    status: Status
    started: float  # seconds since the epoch
    seconds: float
    detail: str = ""


@dataclass
class RequestRecord:
    """Requests of a controller that were alike and came one after another."""

    request: str  # the verb and what it was for
    code: int  # 0 if there was no answer
    time: float  # of the first, in seconds since the epoch
    count: int = 1
    injected: bool = False  # a fault of the scenario gave the answer


@dataclass
class Miss:
    """One way in which a check of an outcome (or of a waiting step) did not hold."""

    outcome: str
    check: str
    path: str
    expected: str
    actual: str


@dataclass
class CheckRecord:
    """One check of an outcome, as it stood at the moment of the verdict."""

    outcome: str
    check: str
    true: bool
    values: dict[str, str]  # what it read, by path


@dataclass
class Attachment:
    name: str
    media_type: str
    text: str


@dataclass
class Result:
    scenario: str
    title: str
    subject: str
    backend: str
    kubernetes: str  # as the server reports it; the version asked for if no server answered
    build: str
    evidence: Evidence
    expected: str  # an outcome, "unrecorded", or "not fixed" for a build that does nothing
    id: str = ""  # unique within a run
    observed: str | None = None
    status: Status = "inconclusive"
    reason: str = ""
    cause: Cause | None = None  # for an inconclusive result, or a case that --fail-fast kept from running
    started: float = 0.0
    seconds: float = 0.0
    role: Role = ""  # its part in `prove` or `verify`
    repeats: dict[str, int] = field(default_factory=dict)  # attempts by outcome, or "inconclusive"
    repeats_needed: int = 0  # for the candidate of `verify`: the attempts that the baseline's results call for
    settle: float = 0.0
    own_cluster: str = ""  # why it was moved off a shared cluster
    description: str = ""
    links: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    scenario_hash: str = ""
    path: str = ""  # of the scenario's folder from the working directory; empty if it lies elsewhere
    openshift: str | None = None
    digests: dict[str, str] = field(default_factory=dict)  # checksum or image ID of each part that ran
    tools: dict[str, str] = field(default_factory=dict)
    ran_as: str = ""  # whose rights the steps and the subject had
    scaffolding: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)  # the texts that were cut down, as they may have carried a secret
    failed_cleanup: list[str] = field(default_factory=list)  # the steps of `cleanup` that failed, each with the reason
    hints: list[str] = field(default_factory=list)
    steps: list[StepRecord] = field(default_factory=list)
    requests: list[RequestRecord] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    checks: list[CheckRecord] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)

    @property
    def is_control(self) -> bool:
        return self.role == CONTROL

    @property
    def set_up(self) -> StepRecord | None:
        """The record of what came before the scenario's first step."""
        return self.steps[0] if self.steps and self.steps[0].name.startswith(f"{SET_UP} {self.subject} ") else None

    @property
    def own_steps(self) -> list[StepRecord]:
        """The steps from the scenario's first on, so that their numbers are those that messages give."""
        return self.steps[1:] if self.set_up else self.steps

    @property
    def category(self) -> str | None:
        """What went wrong, for a result that is neither as expected nor skipped."""
        if self.status != "failed":
            return "inconclusive" if self.status == "inconclusive" else None
        if self.is_control:
            return "fixed by doing nothing"
        if self.expected != "fixed":
            return "no longer reproduces" if self.observed == "fixed" else "different symptom"
        return "regression" if self.observed == "buggy" else "incomplete fix"

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    def brief(self) -> dict[str, Any]:
        """The record without its bulky evidence."""
        return {key: value for key, value in self.to_json().items() if key not in ("steps", "requests", "attachments")}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        if data.get("format") != FORMAT:
            raise BadInput(f"result format {data.get('format')} is unknown; this kuberepro reads format {FORMAT}")
        result = cls(**{each.name: data[each.name] for each in fields(cls) if each.name in data})
        result.steps = [StepRecord(**each) for each in data.get("steps", [])]
        result.requests = [RequestRecord(**each) for each in data.get("requests", [])]
        result.misses = [Miss(**each) for each in data.get("misses", [])]
        result.checks = [CheckRecord(**each) for each in data.get("checks", [])]
        result.attachments = [Attachment(**each) for each in data.get("attachments", [])]
        return result


def exit_status(results: list[Result], *, strict: bool = False) -> int:
    """0 all as expected, 1 a wrong outcome, 3 inconclusive or nothing ran. `strict` counts a skip as inconclusive."""
    statuses = {result.status for result in results}
    if "failed" in statuses:
        return 1
    return 3 if "inconclusive" in statuses or "passed" not in statuses or (strict and "skipped" in statuses) else 0
