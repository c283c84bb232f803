"""How each case ended in earlier runs. A small file carries it on, so old result folders need not be kept."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from kuberepro.base.errors import BadInput
from kuberepro.reporting.case_keys import CaseKey
from kuberepro.reporting.merging import Cells, RunResult, merge
from kuberepro.results.record import FORMAT, UNRECORDED, Result

FILE = "history.json"
LENGTH = 10

History = dict[CaseKey, list[RunResult]]  # oldest first

_KEPT_SECONDS = 180 * 24 * 3600  # cases that were removed do not stay for ever
_KEPT = "id scenario subject backend kubernetes build role evidence expected observed status started seconds"


def read(folder: Path) -> list[RunResult]:
    file = folder / FILE
    if not file.exists():
        return []
    try:
        stored = json.loads(file.read_bytes())
        blank = {"format": stored["format"], "title": ""}
        return [RunResult(each["run"], Result.from_json(blank | each)) for each in stored["results"]]
    except (OSError, ValueError, KeyError, TypeError, BadInput) as error:
        raise BadInput(f"{file} is not a readable history: {error}") from error


def before(cells: Cells, older: Iterable[RunResult]) -> History:
    """The runs of each case before the one that counts, also those on an earlier patch release."""
    earlier = merge(older)
    heirs = {key.across_patches: key for key in cells}
    found = defaultdict(list, {key: list(cell.entries) for key, cell in cells.items()})
    for key, cell in earlier.items():
        if heir := key if key in cells else heirs.get(key.across_patches):
            found[heir] += cell.entries
    history = {}
    for key, entries in found.items():
        others = {each.run: each for each in entries if each.run != cells[key].run}
        history[key] = _worth_keeping(sorted(others.values(), key=lambda each: each.result.started))
    return history


def of_missing_cases(cells: Cells, older: Iterable[RunResult]) -> History:
    """The runs of the cases that these results lack, such as those of a scenario that has been removed."""
    present = {key.across_patches for key in cells}
    return {key: cell.entries for key, cell in merge(older).items() if key.across_patches not in present}


def lost_fixes(cells: Cells, history: History) -> list[CaseKey]:
    """The cases that have no recorded outcome to fail against, were once fixed, and now show something else."""
    return [
        key
        for key, cell in cells.items()
        if cell.result.expected == UNRECORDED
        and cell.result.observed not in (None, "fixed")
        and any(each.result.observed == "fixed" for each in history.get(key, []))
    ]


def _worth_keeping(entries: list[RunResult]) -> list[RunResult]:
    """The last runs and, however long ago they were, the last with an outcome and the last that was fixed."""
    definite = [each for each in entries if each.result.observed]
    fixed = [each for each in definite if each.result.observed == "fixed"]
    kept = [*entries[-LENGTH:], *definite[-1:], *fixed[-1:]]
    return [each for each in entries if each in kept]


def dump(entries: Iterable[RunResult]) -> str:
    """The last runs of every case, also of one that is missing now and may be back."""
    unique = {(each.run, each.result.id): each for each in entries}
    oldest = max(each.result.started for each in unique.values()) - _KEPT_SECONDS
    results = [
        {"run": each.run, **{key: getattr(each.result, key) for key in _KEPT.split()}}
        for cell in merge(unique.values()).values()
        if cell.result.started >= oldest
        for each in _worth_keeping(cell.entries)
    ]
    return json.dumps({"format": FORMAT, "results": results}, separators=(",", ":")) + "\n"
