"""The grid as one HTML page, with every cell's evidence inside it."""

import base64
import gzip
import hashlib
import json
import time
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

import jinja2

from kuberepro.base.locations import ASSETS
from kuberepro.reporting import changes, text
from kuberepro.reporting.allure_results import STAND_IN, web_links
from kuberepro.reporting.grid import Grid
from kuberepro.reporting.grid_text import where
from kuberepro.reporting.merging import Cell
from kuberepro.results.record import UNRECORDED, Result

FILE = "grid.html"


def render(grid: Grid, allure_link: Callable[[Cell], str] | None = None) -> str:
    evidence = [_evidence(cell, allure_link) for cell in grid.cells.values()]
    evidence += [_absence(result) for result in grid.missing.values()]
    starts = [cell.result.started for cell in grid.cells.values()]
    script = (ASSETS / "grid.js").read_text("utf-8")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    attention = grid.attention()
    return templates.get_template(
        "grid.html"
    ).render(
        grid=grid,
        changes=changes,
        where=where,
        attention=attention,
        attention_count=len({key for _, keys in attention for key in keys}),
        numbers={key: number for number, key in enumerate([*grid.cells, *grid.missing])},  # positions in `evidence`
        days=dict.fromkeys(_date(each)[:10] for each in (min(starts), max(starts))),
        subjects=sorted({line.row.subject for table in grid.tables for line in table.lines}),
        group=_group,
        style=(ASSETS / "grid.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Transcripts repeat themselves, and packed they leave the page small enough to attach to a ticket.
        evidence=base64.b64encode(gzip.compress(json.dumps(evidence).encode(), 3, mtime=0)).decode(),
    )


def _group(items: Iterable[Any], attribute: str) -> list[tuple[Any, list[Any]]]:
    """Groups neighbours that have the same value of the attribute. Jinja's own `groupby` would sort them first."""
    return [(value, list(group)) for value, group in groupby(items, attrgetter(attribute))]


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
        "Failed cleanup": "\n".join(result.failed_cleanup),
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
    """The result in a few words. Beside a bug that reproduced, a bare "passed" would read as fixed."""
    if result.status != "passed":
        return result.category or result.status
    return changes.state(result) if result.expected == UNRECORDED else f"{changes.state(result)}, as expected"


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
