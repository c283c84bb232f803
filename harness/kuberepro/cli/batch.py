"""What `run`, `prove` and `verify` have in common: plan, run, and tell."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from kuberepro.base.errors import BadInput
from kuberepro.cli import arguments
from kuberepro.cli.signals import INTERRUPTED, cancelled_by_signals
from kuberepro.reporting import junit, terminal, text
from kuberepro.results.record import Result, exit_status
from kuberepro.running import preview
from kuberepro.running.case import Case
from kuberepro.running.plan import Planner
from kuberepro.session import Session

Conclusion = Callable[[list[Result], int], tuple[str, int]]  # from the results and the status: a headline, the status


def configure(parser: argparse.ArgumentParser, count: str = "*", without: tuple[str, ...] = ()) -> None:
    arguments.add_selection(parser, count)
    arguments.add_options(parser, without=without)
    arguments.add_json(parser)
    parser.add_argument("--junitxml", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    parser.add_argument("--plan", action="store_true", help="print the cases and what each would create, and stop")


def execute(
    args: argparse.Namespace,
    plan: Callable[[Planner], Sequence[Case]],
    *,
    strict: bool = False,
    conclude: Conclusion | None = None,
) -> int:
    display = terminal.Display()
    session = Session(arguments.options_of(args), display)
    with session, display:
        cases = plan(session.planner)
        if args.plan:
            return _show_plan(args, cases)
        if args.junitxml and args.junitxml.is_dir():
            raise BadInput(f"--junitxml needs a file, and {args.junitxml} is a folder")
        for folder in filter(None, (args.junitxml and args.junitxml.parent, getattr(args, "out", None))):
            try:  # now, rather than lose the verdict at the end
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(f"cannot write in {folder}: {error.strerror}") from error
        with cancelled_by_signals(session.runner.cancel) as signals, session:  # signals must not cut the clean-up short
            results = session.run(cases)
            if session.runner.keeps_a_cluster and not signals:
                _hold(session, results)
    for trouble in session.runner.troubles:
        display.notify(trouble)
    status = INTERRUPTED if signals else exit_status(results, strict=strict) or (3 if session.runner.troubles else 0)
    extra = {}
    if conclude:
        extra["headline"], status = conclude(results, status)
    if args.junitxml:
        junit.write(results, args.junitxml)
    if args.json:
        lists: dict[str, list[object]] = {"cases": [], "controls": []}
        for each in results:
            lists["controls" if (each.role, each.status) == ("idle", "passed") else "cases"].append(each.brief())
        arguments.print_json({**extra, "results": str(session.folder.path), **lists})
    else:
        terminal.summary(results)
        terminal.show(
            [*((line, "bold") for line in extra.values()), (f"results: {os.path.relpath(session.folder.path)}", "dim")]
        )
    return status


def cut_short(results: Sequence[Result]) -> str:
    """For a headline: how many cases a signal or --fail-fast kept from finishing. Empty if there are none."""
    count = sum(each.cause == "interrupted" for each in results)
    return f"the run was cut short, with {count} of {len(results)} cases not run to their end." if count else ""


def _hold(session: Session, results: list[Result]) -> None:
    """A cluster that is our child cannot outlive us, so it is kept by waiting."""
    session.display.__exit__()
    for result in results:
        if result.category:
            session.display.notify(f"{text.label(result)}\n{text.explanation(result)}")
    session.display.notify("Press Enter to stop the cluster. Only a plain local one can outlast the run.")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        sys.stdin.readline()
    except KeyboardInterrupt:
        pass
    finally:
        signal.signal(signal.SIGINT, handler)


def _show_plan(args: argparse.Namespace, cases: Sequence[Case]) -> int:
    entries = [preview.describe(case, args.namespace) for case in cases]
    if args.json:
        arguments.print_json({"plan": entries})
        return 0
    for entry in entries:
        print(text.printable(f"{entry['case']}: expects {entry['expected']}, {entry['evidence']} evidence"))
        lines = (
            [f"skipped: {entry['skip']}"]
            if entry["skip"]
            else [f"creates {each}" for each in entry["creates"]] + [f"runs {each}" for each in entry["runs"]]
        )
        print(*(f"  {text.printable(line)}" for line in lines), sep="\n")
    return 0
