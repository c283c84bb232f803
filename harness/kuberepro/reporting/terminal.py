"""Progress on stderr while a run lasts, and its summary on stdout."""

import sys
import textwrap
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from kuberepro.reporting import text
from kuberepro.results.record import Result

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_STYLES = {"passed": "green", "failed": "bold red", "inconclusive": "bold yellow", "skipped": "dim"}


class Display:
    """Live bars on a terminal, and plain lines in a log. Any thread may call it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._total = self._done = 0
        self._tasks: dict[str, TaskID] = {}
        self._announced: set[str] = set()
        self._live: Progress | None = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich import progress  # slow to import, and of no use in a log
            from rich.console import Console

            columns = (
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
                progress.TimeElapsedColumn(),
            )
            self._live = progress.Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def notify(self, message: str) -> None:
        if self._live:
            self._live.console.print(text.printable(message), markup=False, highlight=False, soft_wrap=True)
        else:
            sys.stderr.write(text.printable(message) + "\n")

    def download(self, name: str, size: int | None) -> None:
        with self._lock:
            if self._live:
                self._show(name, None if size is None else f"downloading {name}: {size >> 20} MiB")
            elif name not in self._announced:
                self._announced.add(name)
                self.notify(f"downloading {name}")

    def planned(self, count: int) -> None:
        with self._lock:
            self._total += count
            self._show("", f"{self._done} of {self._total} cases")

    def finished(self, result: Result) -> None:
        with self._lock:
            self._done += 1
            self._show("", f"{self._done} of {self._total} cases; last: {text.printable(text.label(result))}")
            if not self._live and result.status != "skipped":
                stand_in = ", a stand-in" if result.evidence == "stand-in" else ""
                line = f"{text.label(result)}: {text.status(result)} ({text.observed(result)}{stand_in})"
                self.notify(f"[{self._done}/{self._total}] {line}")

    def _show(self, key: str, line: str | None) -> None:
        if not self._live:
            return
        if key not in self._tasks:
            self._tasks[key] = self._live.add_task("", total=None)
        self._live.update(self._tasks[key], description=line or "", visible=line is not None)


def summary(results: Sequence[Result]) -> None:
    results = text.in_order(results)
    lines: list[tuple[str, str]] = []
    # Many cases with one cause, such as a cluster that did not start, are explained once.
    causes: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.category:
            causes[text.explanation(result)].append(result)
    for explanation, cases in causes.items():
        more = f", and {len(cases) - 1} more" if len(cases) > 1 else ""
        lines += [
            (text.printable(text.label(cases[0])) + more, _STYLES[cases[0].status]),
            (textwrap.indent(explanation, "  ") + "\n", ""),
        ]
    heading, *rows = text.table(results)
    lines.append((heading, "bold"))
    for result, row in zip(results, rows, strict=True):
        why = f": {text.printable(result.reason.splitlines()[0])}" if result.status == "skipped" else ""
        lines.append((row + why, "" if result.status == "passed" else _STYLES[result.status]))
    show([*lines, ("", ""), (text.totals(results), "bold"), *((line, "") for line in text.advice(results))])


def show(lines: Sequence[tuple[str, str]]) -> None:
    """Each line with its style."""
    if not sys.stdout.isatty():
        print("\n".join(line for line, _ in lines), flush=True)
        return
    from rich.console import Console

    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    for line, style in lines:
        console.print(line, style=style)
