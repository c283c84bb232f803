"""kuberepro report"""

import argparse
import json
import os
from pathlib import Path
from typing import Any

from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.files import write_whole
from kuberepro.cli import arguments
from kuberepro.downloads.store import Store
from kuberepro.reporting import allure_report, allure_tool, changes, grid_page, grid_text, history, terminal
from kuberepro.reporting.grid import Grid
from kuberepro.reporting.merging import Cells, entries_of, merge
from kuberepro.results import store
from kuberepro.results.record import exit_status

_DEFAULT = Path("reports")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help="folders of results (default: reports)")
    parser.add_argument("--since", type=Path, metavar="DIR", help="also list what changed since these results")
    parser.add_argument("--out", type=Path, default=_DEFAULT, metavar="DIR", help="where to write (default: reports)")
    parser.add_argument("--no-allure", action="store_true", help="leave out the Allure report, which needs a download")
    arguments.add_options(parser, "offline")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    display = terminal.Display()
    current = entries_of(store.load(args.folders or [_DEFAULT]))
    previous = entries_of(store.load([args.since])) if args.since else []
    older = [*history.read(args.since), *previous] if args.since else []
    if not current:
        raise BadInput("these runs have no cases")
    # An old result among the current ones would cover for a case that has not run since.
    known = {entry.run for entry in previous}
    fresh = [entry for entry in current if entry.run not in known]
    if not fresh:
        display.notify(f"every run here is also in {args.since}")
    cells = merge(fresh or current)
    past = history.before(cells, older)
    changed = changes.compare(merge(previous), cells, past) if args.since else None
    grid = Grid(cells, changed, history.lost_fixes(cells, past))

    files = {
        "markdown": _write(args.out / "report.md", grid_text.markdown(grid)),
        "history": _write(args.out / history.FILE, history.dump([*older, *current])),
    }
    allure = None if args.no_allure else _allure(args, display, cells, past)
    if allure:
        files["allure"] = _write(args.out / allure_report.FILE, allure)
    files["grid"] = _write(args.out / grid_page.FILE, grid_page.render(grid, allure_report.link if allure else None))
    document = _document(grid, files)
    _write(args.out / "report.json", json.dumps(document) + "\n")

    if args.json:
        arguments.print_json(document)
    else:
        pages = [(f"{name}: {os.path.relpath(files[name])}", "dim") for name in ("grid", "allure") if name in files]
        terminal.show([*grid_text.terminal(grid), *pages])
    if document["wrong"] or document["worse"]:
        return 1
    return 3 if not allure and not args.no_allure else exit_status([cell.result for cell in cells.values()])


def _allure(args: argparse.Namespace, display: terminal.Display, cells: Cells, past: history.History) -> bytes | None:
    """The grid and the comparison do not depend on it, so its failure does not end the command."""
    try:
        with display:
            command = allure_tool.command(Store(offline=args.offline, progress=display.download), display.notify)
        return allure_report.render(command, cells, past)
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
