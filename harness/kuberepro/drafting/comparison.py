"""Sends a draft's objects to two versions at once, and proposes outcomes from what differs."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from kuberepro.base import versions
from kuberepro.base.waiting import cancelled_by, check_cancelled
from kuberepro.drafting import differences
from kuberepro.drafting.differences import MASK, Answer, Difference
from kuberepro.drafting.steps import Steps

MAX_CHECKS = 10


class _TrialNamespace(Protocol):
    name: str

    def step(self, **keys: Any) -> Answer: ...


class _TrialCluster(Protocol):
    @property
    def version(self) -> str: ...

    def namespace(self, alias: str | None = None) -> AbstractContextManager[_TrialNamespace]: ...


Opener = Callable[[str], AbstractContextManager[_TrialCluster]]


@dataclass(frozen=True)
class Comparison:
    versions: tuple[str, str]  # buggy, then fixed
    differences: list[Difference]
    refused: dict[str, str]  # the steps that both versions refused, with what the second said
    may_fail: set[str]
    unsent: list[str]  # why a version could not take all the steps
    outcomes: dict[str, list[str]]  # empty if there is nothing to propose


@dataclass(frozen=True)
class _Trial:
    version: str
    answers: dict[str, Answer]
    unsent: str | None


def compare(steps: Steps, wanted: list[str], open_cluster: Opener) -> Comparison:
    stop = threading.Event()

    def attempt(version: str) -> _Trial:
        with cancelled_by(stop), open_cluster(version) as cluster:
            first, second = _send(steps, cluster), _send(steps, cluster)
        answers = {
            name: differences.steady(answer, second.answers[name])
            for name, answer in first.answers.items()
            if name in second.answers
        }
        return _Trial(first.version, answers, first.unsent or second.unsent)

    with ThreadPoolExecutor(2) as pool:
        try:
            old, new = pool.map(attempt, wanted)
        finally:
            stop.set()
    return _conclude(old, new)


def _send(steps: Steps, cluster: _TrialCluster) -> _Trial:
    answers: dict[str, Answer] = {}
    version = versions.plain(cluster.version)
    with cluster.namespace(steps.namespace) as namespace:
        for send in steps.sends:
            try:
                answer = namespace.step(**{send.action: send.manifest}, may_fail=True)
            except AssertionError as error:
                check_cancelled()
                return _Trial(version, answers, f"{version} cannot take {send.file}: {str(error).splitlines()[0]}")
            if not answer["code"]:
                return _Trial(version, answers, f"{version} did not answer to {send.file}: {answer['message']}")
            answers[send.id] = differences.quiet(answer, namespace.name)
    return _Trial(version, answers, None)


def _conclude(old: _Trial, new: _Trial) -> Comparison:
    pairs = {name: (answer, new.answers[name]) for name, answer in old.answers.items() if name in new.answers}
    found = [each for name, pair in pairs.items() for each in differences.between(name, *pair)]
    refusals = {
        name: [each["code"] == MASK or not differences.accepted(each) for each in pair] for name, pair in pairs.items()
    }
    unsent = [each.unsent for each in (old, new) if each.unsent]

    # A refusal or a warning is more likely to be the bug than a default that changed between releases.
    usable = sorted((each for each in found if each.checks), key=lambda each: each.what.startswith("object"))
    usable = [] if unsent else usable[:MAX_CHECKS]
    outcomes = {}
    for side, name in enumerate(("buggy", "fixed") if usable else ()):
        checks = [each.checks[side] for each in usable if each.checks]
        # With each step's code, a missing warning or field never stands for an outcome by itself.
        coded = {each.step for each in usable if each.what in ("code", "message")}
        codes = [f"{each.step}.code == {pairs[each.step][side]['code']}" for each in usable if each.step not in coded]
        outcomes[name] = list(dict.fromkeys(codes + checks))
    return Comparison(
        versions=(old.version, new.version),
        differences=found,
        refused={name: pairs[name][1]["message"] for name, sides in refusals.items() if all(sides)},
        may_fail={name for name, sides in refusals.items() if any(sides)},
        unsent=unsent,
        outcomes=outcomes,
    )
