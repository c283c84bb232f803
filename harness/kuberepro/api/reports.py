"""`report`: the grid and the Allure report, from stored results."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.files import write_whole
from kuberepro.downloads.store import Store
from kuberepro.reporting import allure_report, allure_tool, changes, grid_page, grid_text, history
from kuberepro.reporting.grid import Grid
from kuberepro.reporting.merging import Cells, entries_of, merge
from kuberepro.reporting.terminal import Display
from kuberepro.results import store
from kuberepro.results.record import exit_status

DEFAULT_FOLDER = Path("reports")


@dataclass(frozen=True)
class Pages:
    status: int  # the command's exit status
    files: dict[str, Path]  # markdown, history, grid and, if it was made, allure
    document: dict[str, Any]  # as in report.json
    grid: Grid


def report(
    *folders: str | Path,
    since: str | Path | None = None,
    out: str | Path = DEFAULT_FOLDER,
    no_allure: bool = False,
    offline: bool = False,
) -> Pages:
    """As `kuberepro report`: writes the pages for the results in the folders, and compares them with `since`."""
    display, out = Display(), Path(out)
    current = entries_of(store.load([Path(each) for each in folders] or [DEFAULT_FOLDER]))
    previous = entries_of(store.load([Path(since)])) if since else []
    older = [*history.read(Path(since)), *previous] if since else []
    if not current:
        raise BadInput("these runs have no cases")
    # An old result among the current ones would cover for a case that has not run since.
    known = {entry.run for entry in previous}
    fresh = [entry for entry in current if entry.run not in known]
    if not fresh:
        display.notify(f"every run here is also in {since}")
    cells = merge(fresh or current)
    past = history.before(cells, older)
    changed = changes.compare(merge(previous), cells, past) if since else None
    grid = Grid(cells, changed, history.lost_fixes(cells, past))

    files = {
        "markdown": _write(out / "report.md", grid_text.markdown(grid)),
        "history": _write(out / history.FILE, history.dump([*older, *current])),
    }
    allure = None if no_allure else _allure(offline, display, cells, past, history.of_missing_cases(cells, older))
    if allure:
        files["allure"] = _write(out / allure_report.FILE, allure)
    files["grid"] = _write(out / grid_page.FILE, grid_page.render(grid, allure_report.link if allure else None))
    document = _document(grid, files)
    _write(out / "report.json", json.dumps(document) + "\n")

    status = exit_status([cell.result for cell in cells.values()])
    if document["wrong"] or document["worse"]:
        status = 1
    elif not allure and not no_allure:
        status = 3
    return Pages(status, files, document, grid)


def _allure(
    offline: bool, display: Display, cells: Cells, past: history.History, gone: history.History
) -> bytes | None:
    """The Allure report, or None if it cannot be made. The grid and the comparison do not depend on it."""
    try:
        with display:
            command = allure_tool.command(Store(offline=offline, progress=display.download), display.notify)
        return allure_report.render(command, cells, past, gone)
    except Inconclusive as error:
        display.notify(f"no Allure report: {error}")
        return None


def _document(grid: Grid, files: dict[str, Path]) -> dict[str, Any]:
    keys = (
        "scenario subject kubernetes backend build role evidence expected observed status category cause reason seconds"
    )
    cases = [
        {
            **{key: getattr(cell.result, key) for key in keys.split()},
            "run": cell.run,
            "earlier": [
                {"run": each.run, "status": each.result.status, "observed": each.result.observed}
                for each in cell.entries[:-1]
            ],
        }
        for cell in grid.cells.values()
    ]
    return {
        "files": {name: str(file) for name, file in files.items()},
        "runs": grid.runs,
        "wrong": grid.wrong,
        "worse": any(each.worse for each in grid.changes or ()),
        "changes": grid.changes and [each.to_json() for each in grid.changes],
        "cases": cases,
    }


def _write(file: Path, content: str | bytes) -> Path:
    try:
        return write_whole(file.absolute(), content)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from error
