"""Scenarios by version: what the page, the terminal and the Markdown all show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kuberepro.base import versions
from kuberepro.reporting import text
from kuberepro.reporting.case_keys import CaseKey, Column, Row
from kuberepro.reporting.changes import Change, headline, state
from kuberepro.reporting.merging import Cell, Cells
from kuberepro.results.record import UNRECORDED, Result

# `prove` and `verify` choose their own builds and expect other things of them, so they get tables of their own.
# A build that does nothing is in none: what it shows is no version's outcome.
_TABLES = {"": "Runs", "proof": "Proofs", "baseline": "Verifications", "candidate": "Verifications"}


@dataclass(frozen=True)
class Mark:
    word: str  # an outcome, or inconclusive, skipped or missing
    kind: str  # buggy, fixed, other, inconclusive, skipped or missing
    unexpected: bool = False
    unrecorded: bool = False
    unsteady: bool = False


MISSING = Mark("missing", "missing")


@dataclass(frozen=True)
class Line:
    row: Row
    about: Result  # the newest result, for the title and the kind of evidence
    marks: dict[Column, Mark]


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    lines: list[Line]

    def heading(self, column: Column) -> str:
        """The minor version, unless that would not tell two columns apart."""
        alike = [each for each in self.columns if (each.backend, each.minor) == (column.backend, column.minor)]
        return column.minor if len(alike) == 1 else column.version


class Grid:
    """`changes` is None where there was nothing to compare with."""

    def __init__(
        self, cells: Cells, changes: Sequence[Change] | None = None, lost_fixes: Sequence[CaseKey] = ()
    ) -> None:
        self.cells = cells
        self.lost_fixes = set(lost_fixes)
        self.changes = None if changes is None else list(changes)
        self.missing = {each.key: each.before for each in changes or () if each.before and not each.after}
        self.runs = sorted({entry.run for cell in cells.values() for entry in cell.entries})
        self.totals = text.totals([cell.result for cell in cells.values()])
        self.totals += f"; {len(self.missing)} missing" if self.missing else ""
        self.tables = self._tables()

    @property
    def wrong(self) -> int:
        """How many cases have a wrong outcome, whether or not that is news."""
        return sum(cell.result.status == "failed" for cell in self.cells.values()) + len(self.lost_fixes)

    @property
    def headline(self) -> str:
        """What changed, and then what is wrong."""
        parts = [] if self.changes is None else [headline(self.changes)]
        if self.wrong:
            parts.append(f"{self.wrong} {'case has' if self.wrong == 1 else 'cases have'} a wrong outcome")
        return "; ".join(parts)

    def attention(self) -> list[tuple[str, list[CaseKey]]]:
        """What a reader must not miss, wrong outcomes first. Cases with one cause share a line."""
        causes: dict[tuple[int, str, Row | None], list[CaseKey]] = defaultdict(list)
        for key, cell in self.cells.items():
            result = cell.result
            why = f"{result.category}: {result.reason}".splitlines()[0][:200]
            if result.status == "failed":
                causes[0, why, key.row].append(key)
            elif key in self.lost_fixes:
                causes[0, f"regression: it was fixed in an earlier run, and is now {result.observed}", key.row].append(
                    key
                )
            elif result.status == "inconclusive":
                causes[1, why, None].append(key)
            if cell.dissent:
                why = f"now {state(result)}, but {state(cell.dissent[-1].result)} in an earlier run"
                causes[2, why, None].append(key)
        for key in self.missing:
            causes[1, "missing: the previous results have this case, and these do not", None].append(key)
        return [(why, keys) for (_, why, _), keys in sorted(causes.items(), key=lambda item: item[0][0])]

    def _tables(self) -> list[Table]:
        found = [(key, result, MISSING) for key, result in self.missing.items()]
        found += [
            (key, cell.result, mark_of(cell, lost_fix=key in self.lost_fixes)) for key, cell in self.cells.items()
        ]
        lines: dict[Row, Line] = {}
        for (row, column), result, mark in sorted(found, key=lambda each: each[1].started):
            lines[row] = replace(lines[row], about=result) if row in lines else Line(row, result, {})
            lines[row].marks[column] = mark
        tables = []
        for name in dict.fromkeys(_TABLES.values()):
            chosen = sorted((line for row, line in lines.items() if _TABLES.get(row.role) == name), key=_order)
            columns = sorted({column for line in chosen for column in line.marks}, key=lambda each: each.order)
            tables += [Table(name, columns, chosen)] if chosen else []
        return tables


def mark_of(cell: Cell, *, lost_fix: bool) -> Mark:
    result, unsteady = cell.result, bool(cell.dissent)
    if result.status in ("inconclusive", "skipped"):
        return Mark(result.status, result.status, unsteady=unsteady)
    word = result.observed or "not fixed"
    kind = word if word in ("buggy", "fixed") else "other"
    return Mark(word, kind, result.status == "failed" or lost_fix, result.expected == UNRECORDED, unsteady)


def _order(line: Line) -> tuple[object, ...]:
    """Subjects that change with the cluster come first. Releases go by version, other builds from buggy to fixed."""
    row = line.row
    numbers = versions.parse(row.build) if versions.is_version(row.build) else ()
    progress = {"buggy": 0, "fixed": 2}.get(line.about.expected, 1)
    subject = {"kubernetes": 0, "kubectl": 1}.get(row.subject, 2), row.subject
    return subject, row.scenario, row.role, bool(row.build), not numbers, numbers, progress, row.build
