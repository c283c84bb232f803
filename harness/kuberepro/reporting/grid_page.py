"""The grid as one HTML page, with every cell's evidence inside it."""

import base64
import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

import jinja2

from kuberepro.base.locations import ASSETS
from kuberepro.reporting import case_panel, changes, text
from kuberepro.reporting.case_keys import CaseKey
from kuberepro.reporting.grid import Grid, Line
from kuberepro.reporting.grid_text import where
from kuberepro.reporting.merging import Cell

FILE = "grid.html"

_SCRIPTS = ("panel.js", "filters.js", "keyboard.js", "grid.js")


def render(grid: Grid, allure_link: Callable[[Cell], str] | None = None) -> str:
    starts = [cell.result.started for cell in grid.cells.values()]
    script = "".join(['"use strict";\n', *((ASSETS / name).read_text("utf-8") for name in _SCRIPTS)])
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    attention = grid.attention()
    columns = {column for table in grid.tables for column in table.columns}
    return templates.get_template("grid.html").render(
        grid=grid,
        changes=changes,
        where=where,
        address=case_panel.address,
        key_of=CaseKey,
        words_of=lambda line: _words(grid, line),
        attention=attention,
        needing_attention={key for _, keys in attention for key in keys},
        days=dict.fromkeys(text.date(each)[:10] for each in (min(starts), max(starts))),
        subjects=sorted({line.row.subject for table in grid.tables for line in table.lines}),
        columns=sorted(columns, key=lambda each: each.order),
        group=_group,
        style=(ASSETS / "grid.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        evidence=_packed(case_panel.panels(grid, allure_link)),
    )


def _packed(panels: dict[CaseKey, case_panel.Panel]) -> dict[str, str]:
    """The panels of each scenario, compressed together.

    Transcripts repeat themselves, so the page stays small enough to attach to a ticket, and a click unpacks little.
    """
    by_scenario: dict[str, dict[str, case_panel.Panel]] = defaultdict(dict)
    for key, panel in panels.items():
        by_scenario[key.row.scenario][case_panel.address(key)] = panel
    return {
        name: base64.b64encode(gzip.compress(json.dumps(each).encode(), 3, mtime=0)).decode()
        for name, each in by_scenario.items()
    }


def _words(grid: Grid, line: Line) -> str:
    """What the text filter finds a row by."""
    keys = [CaseKey(line.row, column) for column in line.marks]
    categories = {grid.cells[key].result.category for key in keys if key in grid.cells}
    categories |= {"regression"} if not grid.lost_fixes.isdisjoint(keys) else set()
    about = line.about
    words = [str(line.row), line.row.subject, about.title, about.path, *about.tags, *about.links]
    return " ".join(
        [*words, *sorted({each.word for each in line.marks.values()}), *sorted(filter(None, categories))]
    ).lower()


def _group(items: Iterable[Any], attribute: str) -> list[tuple[Any, list[Any]]]:
    """Groups neighbours that have the same value of the attribute. Jinja's own `groupby` would sort them first."""
    return [(value, list(group)) for value, group in groupby(items, attrgetter(attribute))]
