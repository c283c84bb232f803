"""Puts text from scenarios and tools into Markdown in such a way that it stays text."""

import re
from collections.abc import Sequence

from kuberepro.reporting.text import printable


def block(content: str, language: str = "text") -> str:
    """A fenced block that the content cannot close."""
    fence = _backticks_around(content, 3)
    return f"{fence}{language}\n{printable(content)}\n{fence}"


def code(content: str, limit: int = 300) -> str:
    """One line of code, cut to the limit."""
    line = printable(" ".join(content.split("\n")).strip())
    line = line if len(line) <= limit else f"{line[:limit]} [cut]"
    ticks, pad = _backticks_around(line, 1), " " if "`" in line else ""
    return f"{ticks}{pad}{line}{pad}{ticks}" if line else ""


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (heading, ["---"] * len(heading), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _backticks_around(content: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", content))])
