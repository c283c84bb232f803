"""The grid and the changes, for a terminal and as Markdown."""

import re
from collections.abc import Sequence

from kuberepro.reporting import changes, text
from kuberepro.reporting.case_keys import CaseKey, name_columns
from kuberepro.reporting.grid import Grid, Line, Mark, Table

_SHORT = {"buggy": "BUG", "fixed": "fix", "other": "ALT", "inconclusive": "?", "skipped": "-", "missing": "MISS"}
_LEGEND = (
    "BUG buggy, fix fixed, ALT another symptom, ? inconclusive, - skipped, MISS missing, "
    "! unexpected, ( ) nothing recorded to expect, * an earlier run differed"
)
_MOST_LINES = 40
# Whatever could start emphasis, code, a link, HTML, an entity, mathematics, an emoji or a table cell.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#@]|:(?=\S)|(?<=www)\.")


def terminal(grid: Grid) -> list[tuple[str, str]]:
    """Lines, each with its style."""
    lines: list[tuple[str, str]] = []
    for table in grid.tables:
        backends = [each.backend for each in table.columns]
        above = [name if name not in backends[:index] else "" for index, name in enumerate(backends)]
        rows = [[_one_line(_name(line)), *_symbols(table, line)] for line in table.lines]
        top, heading, *body = text.columns(
            [[table.name.upper(), *above], ["", *map(table.heading, table.columns)], *rows]
        )
        lines += [(top, "bold"), (heading, "bold"), *zip(body, map(_style, table.lines), strict=True), ("", "")]
    lines += [(_LEGEND, "dim"), ("", "")]
    for heading, items in {**_attention(grid), **_changes(grid)}.items():
        lines += [(heading, "bold"), *((f"  {_one_line(each)}", "") for each in _capped(items)), ("", "")]
    lines.append((grid.totals, "bold"))
    return [*lines, (grid.headline, "bold")] if grid.headline else lines


def markdown(grid: Grid) -> str:
    blocks = [f"# {grid.headline or 'Scenarios by version'}", grid.totals]
    for heading, items in {**_changes(grid), **_attention(grid)}.items():
        blocks += [f"## {heading}", "\n".join(f"- {_item(each)}" for each in _capped(items))]
    for table in grid.tables:
        rows = [
            ["Scenario", "Subject", *(_escaped(f"{table.heading(each)} {each.backend}") for each in table.columns)],
            ["---", "---", *[":-:"] * len(table.columns)],
        ]
        for line in table.lines:
            symbols = [f"**{each}**" if "!" in each else each for each in map(_escaped, _symbols(table, line))]
            rows.append([_escaped(_name(line)), _escaped(line.row.subject), *symbols])
        blocks += [f"## {table.name}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join([*blocks, _escaped(_LEGEND)]) + "\n"


def where(keys: Sequence[CaseKey]) -> str:
    first = keys[0]
    if all(each.row == first.row for each in keys):
        return f"{first.row} on {name_columns([each.column for each in keys])}"
    return f"{first.row} on {first.column}, and {len(keys) - 1} more"


def _changes(grid: Grid) -> dict[str, list[str]]:
    return {heading: [each.text for each in lines] for heading, lines in changes.digest(grid.changes or []).items()}


def _attention(grid: Grid) -> dict[str, list[str]]:
    """Missing cases are left to the list of changes, which has them too."""
    items = [f"{where(keys)}: {why}" for why, keys in grid.attention() if keys[0] not in grid.missing]
    return {"Needs attention": items} if items else {}


def _capped(items: list[str]) -> list[str]:
    rest = len(items) - _MOST_LINES
    return items if rest <= 0 else [*items[:_MOST_LINES], f"and {rest} more, which report.json lists"]


def _name(line: Line) -> str:
    if line.about.evidence == "stand-in" and "stand-in" not in line.row.build:
        return f"{line.row} [stand-in]"
    return str(line.row)


def _symbols(table: Table, line: Line) -> list[str]:
    return [_symbol(line.marks[column]) if column in line.marks else "" for column in table.columns]


def _symbol(mark: Mark) -> str:
    short = _SHORT[mark.kind]
    return (f"({short})" if mark.unrecorded else short) + "!" * mark.unexpected + "*" * mark.unsteady


def _style(line: Line) -> str:
    if any(mark.unexpected for mark in line.marks.values()):
        return "bold red"
    return "yellow" if any(mark.kind in ("inconclusive", "missing") for mark in line.marks.values()) else ""


def _one_line(content: str) -> str:
    return text.printable(" ".join(content.split()))


def _escaped(content: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _one_line(content))


def _item(content: str) -> str:
    """At the start of a list item, a dash or a number would open another list."""
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _escaped(content))
