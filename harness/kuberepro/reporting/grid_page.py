"""The grid as one HTML page, with every cell's evidence inside it."""

import base64
import gzip
import hashlib
import json
import time
from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby
from string import Template
from typing import Any

from kuberepro.base.locations import ASSETS
from kuberepro.reporting import changes, text
from kuberepro.reporting.allure_results import STAND_IN, web_links
from kuberepro.reporting.case_keys import CaseKey
from kuberepro.reporting.grid import Grid, Line, Mark, Table
from kuberepro.reporting.grid_text import where
from kuberepro.reporting.merging import Cell
from kuberepro.results.record import UNRECORDED, Result

FILE = "grid.html"

_WORDS = {"inconclusive": "?", "skipped": "\N{EN DASH}"}
_OPEN_LINES = 6


def render(grid: Grid, allure_link: Callable[[Cell], str] | None = None) -> str:
    evidence = [_evidence(cell, allure_link) for cell in grid.cells.values()]
    evidence += [_absence(result) for result in grid.missing.values()]
    numbers = {key: number for number, key in enumerate([*grid.cells, *grid.missing])}
    subjects = sorted({line.row.subject for table in grid.tables for line in table.lines})
    results = [cell.result for cell in grid.cells.values()]
    days = dict.fromkeys(_date(pick(each.started for each in results))[:10] for pick in (min, max))
    script = (ASSETS / "grid.js").read_text("utf-8")
    return Template((ASSETS / "grid.html").read_text("utf-8")).substitute(
        style=(ASSETS / "grid.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        scope=f"{len(results)} cases from {len(grid.runs)} run{'s' * (len(grid.runs) > 1)}, {' to '.join(days)}",
        totals=escape(grid.totals),
        notices="".join(_notices(grid, numbers)),
        subjects="".join(f"<option>{escape(each)}</option>" for each in subjects),
        tables="".join(_table(table, numbers, named=table.name != "Runs") for table in grid.tables),
        # Transcripts repeat themselves, and packed they leave the page small enough to attach to a ticket.
        evidence=base64.b64encode(gzip.compress(json.dumps(evidence).encode(), 3, mtime=0)).decode(),
    )


def _notices(grid: Grid, numbers: dict[CaseKey, int]) -> Iterator[str]:
    if grid.changes is not None:
        items = [
            f"<li><b>{heading}:</b> {escape(line)}</li>"
            for heading, lines in changes.digest(grid.changes).items()
            for line in lines
        ]
        worse = any(each.worse for each in grid.changes)
        yield _notice(f"Since the previous results: {changes.headline(grid.changes).lower()}", items, worse)
    if attention := grid.attention():
        items = [
            f'<li><button data-case="{numbers[keys[0]]}">{escape(where(keys))}</button> {escape(why)}</li>'
            for why, keys in attention
        ]
        count = len({key for _, keys in attention for key in keys})
        yield _notice(f"{count} {'case needs' if count == 1 else 'cases need'} attention", items, alarming=True)


def _notice(summary: str, items: list[str], alarming: bool) -> str:
    return (
        f'<details class="notice{" alarming" * alarming}"{" open" * (0 < len(items) <= _OPEN_LINES)}>'
        f"<summary>{summary}</summary><ul>{''.join(items)}</ul></details>"
    )


def _table(table: Table, numbers: dict[CaseKey, int], *, named: bool) -> str:
    spans = [(backend, len(list(group))) for backend, group in groupby(each.backend for each in table.columns)]
    backends = "".join(f'<th scope="colgroup" colspan="{span}">{escape(name)}</th>' for name, span in spans)
    headings = "".join(
        f'<th scope="col" title="{escape(str(each))}">{escape(table.heading(each))}</th>' for each in table.columns
    )
    bodies = []
    for subject, lines in groupby(table.lines, lambda line: line.row.subject):
        rows = "".join(_row(table, line, numbers) for line in lines)
        bodies.append(
            f'<tbody data-subject="{escape(subject)}"><tr class="subject">'
            f'<th scope="rowgroup" colspan="{len(table.columns) + 1}"><span>{escape(subject)}</span></th>'
            f"</tr>{rows}</tbody>"
        )
    return (
        f"<section>{f'<h2>{table.name}</h2>' * named}"
        f'<table style="--columns: {len(table.columns)}"><thead>'
        f'<tr><th rowspan="2" scope="col" class="corner">Scenario and build</th>{backends}</tr><tr>{headings}</tr>'
        f"</thead>{''.join(bodies)}</table></section>"
    )


def _row(table: Table, line: Line, numbers: dict[CaseKey, int]) -> str:
    row, about = line.row, line.about
    modelled = about.evidence == "stand-in"
    badges = [("stand-in", "stand-in" * modelled), ("build", row.build.removeprefix("stand-in:")), ("build", row.role)]
    label = "".join(f' <span class="{kind}">{escape(content)}</span>' for kind, content in badges if content)
    words = " ".join([str(row), row.subject, about.title, *about.tags, *about.links]).lower()
    cells = "".join(
        _cell(CaseKey(row, column), line.marks[column], numbers) if column in line.marks else "<td></td>"
        for column in table.columns
    )
    return (
        f'<tr data-words="{escape(words)}" class="{"modelled" * modelled}">'
        f'<th scope="row" title="{escape(about.title)}"><div><b>{escape(row.scenario)}</b>{label}</div>'
        f'<div class="title">{escape(about.title)}</div></th>{cells}</tr>'
    )


def _cell(key: CaseKey, mark: Mark, numbers: dict[CaseKey, int]) -> str:
    notes = [name for name in ("unexpected", "unrecorded", "unsteady") if getattr(mark, name)]
    told = escape(f"{key.row} on {key.column}: {', '.join([mark.word, *notes])}")
    return (
        f'<td><button class="mark {" ".join([mark.kind, *notes])}" data-case="{numbers[key]}" title="{told}">'
        f"{escape(_WORDS.get(mark.kind, mark.word))}</button></td>"
    )


def _evidence(cell: Cell, allure_link: Callable[[Cell], str] | None) -> dict[str, Any]:
    result = cell.result
    facts = {
        "Expected": "" if result.status == "skipped" else result.expected,
        "Observed": text.observed(result) if result.observed or result.repeats else "",
        "Evidence": STAND_IN if result.evidence == "stand-in" else result.evidence,
        "Build": f"{result.subject} {result.build}",
        "Cluster": text.cluster(result),
        "Tools": ", ".join(f"{name} {version}" for name, version in result.tools.items()),
        "Filled in": "\n".join(result.scaffolding),
        "Run": f"{cell.run}, {_date(result.started)}, {result.seconds:.1f} s",
        "Earlier runs": "\n".join(f"{each.run}: {changes.state(each.result)}" for each in cell.entries[-2::-1]),
        "Checksums": "\n".join(f"{name} {digest}" for name, digest in result.digests.items()),
    }
    return {
        **_about(result),
        "status": result.status,
        "verdict": _verdict(result),
        "explanation": "" if result.status == "passed" else text.explanation(result, evidence=False),
        "facts": {name: value for name, value in facts.items() if value},
        "steps": [[step.name, f"{step.status}, {step.seconds:.2f} s", step.detail] for step in result.steps],
        "attachments": [[each.name, "", each.text] for each in result.attachments],
        "allure": allure_link and allure_link(cell),
    }


def _verdict(result: Result) -> str:
    """Beside a bug that reproduced, a bare "passed" would read as fixed."""
    if result.status != "passed":
        return result.category or result.status
    return changes.state(result) + ", as expected" * (result.expected != UNRECORDED)


def _absence(result: Result) -> dict[str, Any]:
    facts = {"Previously": f"{changes.state(result)}, {_date(result.started)}"}
    why = "The previous results have this case, and these do not."
    return {**_about(result), "status": "inconclusive", "verdict": "missing", "explanation": why, "facts": facts}


def _about(result: Result) -> dict[str, Any]:
    return {
        "name": text.label(result),
        "title": result.title,
        "description": result.description,
        "links": web_links(result),
    }


def _date(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))
