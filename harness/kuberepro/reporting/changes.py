"""What differs between two sets of results, and whether it is for the worse."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from kuberepro.reporting.case_keys import CaseKey, name_columns
from kuberepro.reporting.history import History
from kuberepro.reporting.merging import Cell, Cells, RunResult, successors
from kuberepro.results.record import UNRECORDED, Result

KINDS = {
    "flipped": "Flipped",
    "inconclusive": "Became inconclusive",
    "skipped": "Became skipped",
    "missing": "Went missing",
    "new": "New",
    "recovered": "Recovered",
    "unsteady": "Differed between runs",
    "edited": "Edited",
}


@dataclass(frozen=True)
class Change:
    kind: str
    worse: bool
    key: CaseKey
    before: Result | None
    after: Result | None
    last_definite: Result | None = None  # if `before` has no outcome: the last result that had one

    @property
    def edited(self) -> bool:
        return bool(self.before and self.after and self.before.scenario_hash != self.after.scenario_hash)

    @property
    def story(self) -> str:
        ends = dict.fromkeys(state(each) for each in (self.last_definite, self.before, self.after) if each)
        told = ("" if self.after else "was ") + " -> ".join(ends)
        return f"{told}, and the scenario was edited" if self.edited and self.kind != "edited" else told

    def to_json(self) -> dict[str, Any]:
        keys = ("kubernetes", "build", "evidence", "expected", "observed", "status", "category", "reason")
        results = (self.last_definite, self.before, self.after)
        definite, before, after = (each and {key: getattr(each, key) for key in keys} for each in results)
        row, column = self.key
        where = {**row._asdict(), "backend": column.backend, "kubernetes": column.version}
        return {
            "kind": self.kind,
            "worse": self.worse,
            **where,
            "edited": self.edited,
            "last_definite": definite,
            "before": before,
            "after": after,
        }


class DigestLine(NamedTuple):
    text: str
    key: CaseKey  # of the first case that it is about


def state(result: Result) -> str:
    if result.status == "failed":
        return f"{result.observed} ({result.category})"
    return (result.observed or "not fixed") if result.status == "passed" else result.status


def compare(before: Cells, now: Cells, history: History | None = None) -> list[Change]:
    """Those for the worse come first. `history` gives the last outcome of a case that had none in `before`."""
    moved = successors(before, now)
    past = {moved[key]: cell.result for key, cell in before.items() if key in moved}
    changes = [
        Change("missing", cell.result.status != "skipped", key, cell.result, None)
        for key, cell in before.items()
        if key not in moved
    ]
    changes += filter(
        None, (_change(key, past.get(key), cell, (history or {}).get(key, [])) for key, cell in now.items())
    )
    return sorted(changes, key=lambda each: (not each.worse, list(KINDS).index(each.kind)))


def _change(key: CaseKey, old: Result | None, cell: Cell, earlier: list[RunResult]) -> Change | None:
    new = cell.result
    if new.observed and not (old and old.observed):
        last = next((each.result for each in reversed(earlier) if each.result.observed), None)
        if last and _difference(last, new) == ("flipped", True):
            return Change("flipped", True, key, old, new, last)
        # It may have been fixed before it became inconclusive, and nothing here says that it was not.
        if not last and old and old.status == "inconclusive" and new.expected == UNRECORDED and new.observed != "fixed":
            return Change("flipped", True, key, old, new)
    if not old:
        return Change("new", new.category is not None, key, None, new)
    if found := _difference(old, new):
        return Change(*found, key, old, new)
    if cell.dissent:
        return Change("unsteady", False, key, cell.dissent[-1].result, new)
    return Change("edited", False, key, old, new) if old.scenario_hash != new.scenario_hash else None


def _difference(old: Result, new: Result) -> tuple[str, bool] | None:
    if new.status in ("inconclusive", "skipped"):
        return None if old.status == new.status else (new.status, old.status != "inconclusive")
    if old.status != new.status:
        return ("recovered", False) if new.status == "passed" else ("flipped", True)
    if old.observed == new.observed or new.is_control:
        return None
    # An outcome that nobody recorded passes whatever it is, so only this comparison can notice a lost fix there.
    unwanted = new.status == "failed" or new.expected == UNRECORDED
    return "flipped", unwanted and (old.observed == "fixed" or new.observed == "buggy")


def headline(changes: list[Change]) -> str:
    if not changes:
        return "Nothing changed"
    worse = sum(each.worse for each in changes)
    return f"{len(changes)} {'case' if len(changes) == 1 else 'cases'} changed, {worse or 'none'} for the worse"


def digest(changes: list[Change]) -> dict[str, list[DigestLine]]:
    """Lines under headings. A dead job is one line, and so is a scenario that changed alike on many versions."""
    groups: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        heading = KINDS[change.kind]
        groups[f"{heading} (worse)" if change.worse else heading].append(change)
    return {heading: _lines(group) for heading, group in groups.items()}


def _lines(changes: list[Change]) -> list[DigestLine]:
    by_column, by_row = defaultdict(list), defaultdict(list)
    for change in changes:
        by_column[change.key.column].append(change)
    lines = []
    for column, group in sorted(by_column.items(), key=lambda item: item[0].order):
        # Wrong outcomes are always named one by one.
        plain = [
            each for each in group if each.kind != "flipped" and not (each.after and each.after.status == "failed")
        ]
        wholesale = {each.key for each in plain} if len(plain) > 10 else set()
        if wholesale:
            first = plain[0]
            lines.append(
                DigestLine(f"{len(plain)} cases on {column}, such as {first.key.row}: {first.story}", first.key)
            )
        for each in group:
            if each.key not in wholesale:
                by_row[each.key.row, each.story].append(column)
    return lines + [
        DigestLine(f"{row} on {name_columns(columns)}: {story}", CaseKey(row, columns[0]))
        for (row, story), columns in sorted(by_row.items())
    ]
