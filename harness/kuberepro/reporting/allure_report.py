"""The Allure report: one file that asks nothing of the network."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kuberepro.base import processes
from kuberepro.base.errors import Inconclusive
from kuberepro.base.locations import ASSETS
from kuberepro.base.watchdog import scratch
from kuberepro.reporting import allure_results
from kuberepro.reporting.case_keys import Column
from kuberepro.reporting.changes import state
from kuberepro.reporting.history import History
from kuberepro.reporting.merging import Cell, Cells
from kuberepro.results.record import Result

FILE = "allure.html"

# Allure has no setting that leaves its analytics out.
_ANALYTICS = re.compile(
    rb'<script async src="https://www\.googletagmanager\.com/.*?</script>\s*<script>.*?</script>', re.S
)
_POLICY = (
    b"""<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline' 'unsafe-eval'">"""
)


def render(allure: Sequence[Path], cells: Cells, history: History, gone: History) -> bytes:
    """`history` has the earlier runs of the cells, and `gone` those of cases that have no cell now."""
    with scratch() as folder:
        (folder / "results").mkdir()
        for key, cell in cells.items():
            earlier = [each.result for each in history.get(key, [])]
            allure_results.write_as(_identity(cell), cell.result, folder / "results", earlier)
        columns = sorted({key.column for key in cells}, key=lambda each: each.order)
        settings: dict[str, Any] = {
            "environments": list(map(_environment, columns)),
            "categories": allure_results.CATEGORIES,
        }
        points = _points(cells, history, gone)
        settings |= {"hasHistory": bool(points)}
        (folder / "settings.json").write_text(json.dumps(settings))
        (folder / "history.jsonl").write_text("".join(f"{json.dumps(point)}\n" for point in points))
        shutil.copy(ASSETS / "allurerc.mjs", folder)
        # A bare environment, or Allure would copy the details of a CI job into the page.
        argv: processes.Argv = [*allure, "generate", folder / "results", "--cwd", folder]
        with processes.Group(folder) as group:
            group.run("Allure", argv, 600, {"HOME": str(folder), "NO_COLOR": "1", "PATH": os.defpath})
        page = (folder / "report/index.html").read_bytes()
    page, removed = _ANALYTICS.subn(b"", page, count=1)
    if not removed:
        raise Inconclusive("Allure's analytics tag is not where it is expected, so it could not be removed")
    return page.replace(b'<meta charset="utf-8">', b'<meta charset="utf-8">' + _POLICY, 1)


def link(cell: Cell) -> str:
    """The address of a case's page, from beside the report."""
    return f"{FILE}#{allure_results.md5(_identity(cell))}"


def _identity(cell: Cell) -> str:
    return allure_results.md5(f"{cell.run} {allure_results.history_id(cell.result)}")


def _environment(column: Column) -> dict[str, str]:
    """Allure limits ids and names to 64 characters, of few kinds."""
    name = re.sub(r"[^\w .+~-]", "-", str(column), flags=re.ASCII)[:64]
    return {"id": allure_results.md5(str(column)), "name": name, "cluster": str(column)}


def _points(cells: Cells, history: History, gone: History) -> list[dict[str, Any]]:
    """Allure's history has one point for each earlier report. Ours has one for each case's last run, last but one...

    A case that is gone is put with the cases beside which it ran, so that an earlier night stays whole.
    """
    points = []
    placed: set[str] = set()  # the runs whose missing cases are in a point
    for age in range(1, max(map(len, history.values())) + 1):
        earlier = {key: entries[-age] for key, entries in history.items() if len(entries) >= age}
        told = [(key, cells[key].result, each.result) for key, each in earlier.items()]
        runs = {each.run for each in earlier.values()} - placed
        if age == 1:  # a run may have had nothing but cases that are gone
            oldest = min(each.result.started for each in earlier.values())
            runs |= {entries[-1].run for entries in gone.values() if entries[-1].result.started >= oldest}
        told += [
            (key, each.result, each.result) for key, entries in gone.items() for each in entries if each.run in runs
        ]
        placed |= runs
        results = {entry["historyId"]: entry for entry in (_entry(age, key.column, now, old) for key, now, old in told)}
        ended = max(each["stop"] for each in results.values())
        points.append({"uuid": f"earlier-{age}", "name": "kuberepro", "timestamp": ended, "testResults": results})
    return points[::-1]


def _entry(age: int, column: Column, now: Result, old: Result) -> dict[str, Any]:
    history_id = allure_results.history_id(now)
    told = f"{state(old)} on {old.kubernetes}"
    return {
        "id": allure_results.md5(f"{age} {history_id}"),
        "historyId": history_id,
        "name": allure_results.name_of(old),
        "environment": _environment(column)["name"],
        "status": allure_results.STATUS[old.status],
        "message": told,
        "error": {"message": told},
        **allure_results.times(old.started, old.seconds),
        "duration": round(old.seconds * 1000),
        "url": "",
    }
