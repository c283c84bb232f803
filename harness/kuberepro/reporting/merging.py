"""Many runs as one set of cases. The latest run of a case counts, and the earlier ones stay beside it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kuberepro.reporting.case_keys import CaseKey, key_of
from kuberepro.results.record import Result
from kuberepro.results.store import StoredRun


@dataclass(frozen=True)
class RunResult:
    run: str
    result: Result


@dataclass(frozen=True)
class Cell:
    entries: list[RunResult]  # oldest first

    @property
    def result(self) -> Result:
        return self.entries[-1].result

    @property
    def run(self) -> str:
        return self.entries[-1].run

    @property
    def dissent(self) -> list[RunResult]:
        """Earlier runs that ended otherwise than the one that counts."""
        ending = self.result.status, self.result.observed
        return [each for each in self.entries if (each.result.status, each.result.observed) != ending]


Cells = dict[CaseKey, Cell]


def entries_of(runs: Iterable[StoredRun]) -> list[RunResult]:
    return [RunResult(run.path.resolve().name, result) for run in runs for result in run.results]


def merge(entries: Iterable[RunResult]) -> Cells:
    """In the order of the grid: by row, then by column."""
    found: dict[CaseKey, list[RunResult]] = defaultdict(list)
    for entry in sorted(entries, key=lambda each: each.result.started):
        found[key_of(entry.result)].append(entry)
    return {key: Cell(found[key]) for key in sorted(found, key=lambda each: (each.row, each.column.order))}


def successors(before: Iterable[CaseKey], now: Cells) -> dict[CaseKey, CaseKey]:
    """What each earlier key has become: itself, or else the newest patch release of its minor that is new."""
    before = set(before)
    arrived = {key.across_patches: key for key in now if key not in before}
    found = {key: key if key in now else arrived.get(key.across_patches) for key in before}
    return {key: successor for key, successor in found.items() if successor}
