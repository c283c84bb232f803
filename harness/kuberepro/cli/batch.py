"""The arguments and the output that `run`, `prove` and `verify` have in common."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kuberepro.api.batches import Summary
from kuberepro.cli import arguments
from kuberepro.cli.console import TerminalConsole
from kuberepro.reporting import terminal, text


def configure(parser: argparse.ArgumentParser, count: str = "*", without: tuple[str, ...] = ()) -> None:
    arguments.add_selection(parser, count)
    arguments.add_options(parser, without=without)
    arguments.add_json(parser)
    parser.add_argument("--junitxml", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    parser.add_argument("--plan", action="store_true", help="print the cases and what each would create, and stop")


def call(function: Callable[..., Summary], args: argparse.Namespace) -> int:
    """Calls the command's function with the arguments, and prints what it gives."""
    console = TerminalConsole()
    with console.display:
        summary = function(*args.scenarios, console=console, **arguments.keywords(args, "scenarios"))
    for trouble in summary.troubles:
        console.display.notify(trouble)
    if args.json:
        arguments.print_json(_document(summary))
    elif summary.plan is not None:
        _print_plan(summary.plan)
    elif not summary.folder:
        print(summary.headline)
    else:
        terminal.summary(summary.results)
        headline = [(summary.headline, "bold")] if summary.headline else []
        terminal.show([*headline, (f"results: {os.path.relpath(summary.folder)}", "dim")])
    return summary.status


def _document(summary: Summary) -> dict[str, Any]:
    if summary.plan is not None:
        return {"plan": summary.plan}
    if not summary.folder:
        return {"cases": []}
    document: dict[str, Any] = {"headline": summary.headline} if summary.headline else {}
    document |= {"results": str(summary.folder), "cases": [], "controls": []}
    for each in summary.results:
        document["controls" if each.is_control and each.status == "passed" else "cases"].append(each.brief())
    return document


def _print_plan(entries: list[dict[str, Any]]) -> None:
    for entry in entries:
        print(text.printable(f"{entry['case']}: expects {entry['expected']}, {entry['evidence']} evidence"))
        lines = [f"creates {each}" for each in entry["creates"]] + [f"runs {each}" for each in entry["runs"]]
        if entry["skip"]:
            lines = [f"skipped: {entry['skip']}"]
        print(*(f"  {text.printable(line)}" for line in lines), sep="\n")
