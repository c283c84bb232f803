"""The attempts of one case: how many it needs, and how they make one result."""

import math
from collections import Counter
from concurrent.futures import Future

from kuberepro.results.record import Result
from kuberepro.running import sampling
from kuberepro.running.case import Case

_SHORTEST_CONTROL = 10  # seconds


class Tally:
    """The runner's lock guards it."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.future: Future[Result] = Future()
        self.own_cluster = ""  # why its attempts cannot share one, once that is known
        self.baseline: Tally | None = None  # for a candidate
        self.real_builds: list[Tally] = []  # for a build that does nothing
        self.closed = False
        self._attempts: dict[int, Result] = {}
        self._passed: dict[int, bool] = {}
        self._passed_in_company: set[int] = set()
        self._started: set[int] = set()

    def add(self, number: int, attempt: Result, *, shared: bool) -> None:
        self._attempts[number] = attempt
        self._passed[number] = attempt.status == "passed"
        if shared and attempt.status == "passed":
            self._passed_in_company.add(number)

    def start_more(self) -> list[int]:
        """The numbers of the attempts to make now."""
        if self.case.role == "candidate" and self.own_cluster:
            # The bug may be what made an attempt move, so keeping only those that stayed would favour the candidate.
            for number in self._passed_in_company:
                del self._attempts[number]
            self._started -= self._passed_in_company
            self._passed_in_company.clear()
        numbers = [number for number in range(self._wanted()) if number not in self._started]
        self._started.update(numbers)
        return numbers

    @property
    def is_complete(self) -> bool:
        return self._is_idle and (not self.baseline or self.baseline.closed)

    @property
    def was_cut_short(self) -> bool:
        """Whether an interruption took attempts from it, or from its baseline, before anything went wrong with it."""
        causes = {each.cause for each in self._attempts.values()}
        if not causes.isdisjoint(("internal", "cleanup")):
            return False
        ended = [each for each in self._attempts.values() if each.cause != "interrupted"]
        # A baseline may miss the bug in some attempts, so only all of them together can count against it.
        if self.case.role != "baseline" and any(each.status != "passed" for each in ended):
            return False
        return "interrupted" in causes or bool(self.baseline and self.baseline.was_cut_short)

    @property
    def _is_idle(self) -> bool:
        return len(self._attempts) == len(self._started)

    @property
    def _in_order(self) -> list[Result]:
        return [self._attempts[number] for number in sorted(self._attempts)]

    @property
    def _showed(self) -> list[bool]:
        return [self._passed[number] for number in sorted(self._attempts)]

    def _wanted(self) -> int:
        least = self.case.repeat
        if any(each.cause == "interrupted" for each in self._attempts.values()):
            return 0
        if self.case.role == "baseline" and self._is_idle and any(each.observed for each in self._attempts.values()):
            return sampling.baseline_attempts(self._showed, least)
        return max(least, self._needed()) if all(self._showed) else least

    def _needed(self) -> int:
        """For a candidate, the attempts that its baseline's results call for. 0 if they allow no number."""
        if not self.baseline or not self.baseline.closed:
            return 0
        last = sampling.last_needed_sighting(self.baseline._showed)
        return sampling.candidate_attempts(last) if last else 0

    def longest_wait(self) -> float:
        """Doing nothing is given as long as any real build needed, its settle included, and no longer."""
        if not self.real_builds or not all(each.closed for each in self.real_builds):
            return math.inf
        seconds = (attempt.seconds for each in self.real_builds for attempt in each._attempts.values())
        return math.ceil(max(_SHORTEST_CONTROL, *seconds))

    def result(self) -> Result:
        """The worst attempt stands for all. For a baseline, one that shows the bug does."""
        attempts = self._in_order
        order = ("failed", "inconclusive", "skipped", "passed")
        result = min(
            attempts, key=lambda each: (order.index(each.status), each.observed == "fixed", each.observed != "buggy")
        )
        counts = Counter(each.observed or "inconclusive" for each in attempts if each.status != "skipped")
        sightings = sum(self._showed)
        troubled = [each for each in attempts if each.cause in ("internal", "cleanup")]
        if troubled and result.status != "failed":
            result = troubled[0]
        if self.case.role == "baseline" and sightings:
            result = troubled[0] if troubled else attempts[self._showed.index(True)]
            if sightings < sampling.SIGHTINGS and not troubled:
                result.status, result.cause = "inconclusive", "other"
                result.reason = (
                    f"it showed the bug in only {sightings} of {len(attempts)} attempts, and {sampling.SIGHTINGS} are "
                    "needed to tell how often it does; a higher --repeat allows more attempts"
                )
        result.failed_cleanup = list(dict.fromkeys(text for each in attempts for text in each.failed_cleanup))
        began, ended = min(each.started for each in attempts), max(each.started + each.seconds for each in attempts)
        result.started, result.seconds = began, round(ended - began, 3)
        result.repeats, result.repeats_needed, result.own_cluster = dict(counts), self._needed(), self.own_cluster
        return result


def link(tallies: list[Tally]) -> None:
    """Tells each candidate its baseline, and each build that does nothing the real builds of its scenario."""
    for tally in tallies:
        case = tally.case
        if not case.is_control and case.role != "candidate":
            continue
        related = [each for each in tallies if each.case.scenario is case.scenario and not each.case.is_control]
        if case.is_control:
            tally.real_builds = related
        else:
            tally.baseline = next((each for each in related if each.case.name == case.baseline), None)
