"""kuberepro bisect"""

import argparse
import json
from typing import Any

from kuberepro.api.bisecting import Bisection, bisect, bisect_each
from kuberepro.base.errors import BadInput
from kuberepro.cli import arguments
from kuberepro.cli.console import TerminalConsole
from kuberepro.loading import catalog
from kuberepro.reporting import text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help="searches the versions of its subject")
    parser.add_argument(
        "--exec",
        metavar="CMD",
        help="searches Kubernetes versions with a shell command: 0 is fixed, 125 a skip, others to 127 buggy",
    )
    parser.add_argument(
        "--from", dest="from_", metavar="BUILD", help="the oldest version to try, or a commit as git:REF"
    )
    parser.add_argument("--to", metavar="BUILD", help="the newest version or commit to try")
    parser.add_argument("--write", action="store_true", help="write what was measured into the scenario's `known`")
    arguments.add_options(
        parser,
        *arguments.CLUSTER_OPTIONS,
        "repeat",
        "settle",
        "reports",
        "namespace",
        "allow_cluster_writes",
        "throwaway_cluster",
        "clusters",
        "pull",
    )
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    if bool(args.scenarios) == bool(args.exec):
        raise BadInput("bisect takes either scenarios or a command, as --exec")
    console, keywords = TerminalConsole(), arguments.keywords(args, "scenarios", "exec")
    if args.exec:  # the user's command has the terminal
        searches = [bisect(exec=args.exec, console=console, **keywords)]
    else:
        with console.display:
            searches = bisect_each(catalog.select(args.scenarios), console=console, **keywords)
    if args.json:
        documents = {each.scenario: _document(each) for each in searches}
        arguments.print_json({"scenarios": documents} if len(searches) > 1 else _document(searches[0]))
    for found in searches:
        if not args.json:
            print(text.printable(f"\n{found.scenario}\n") if len(searches) > 1 else "", end="")
            _print(found)
        for trouble in found.troubles:
            console.display.notify(trouble)
    return max(each.status for each in searches)


def _document(found: Bisection) -> dict[str, Any]:
    changes = [
        {"from": each.before, "to": each.after, "was": each.was, "now": each.now, "skipped": each.stepped_over}
        for each in found.changes
    ]
    return {
        "changes": changes,
        "versions": found.outcomes,
        "unusable": found.unusable,
        "known": found.known,
        "evidence": found.evidence,
        "notes": found.notes,
        "cases": [each.brief() for each in found.results],
    }


def _print(found: Bisection) -> None:
    for result in (each for each in found.results if each.status == "inconclusive"):
        print(f"{text.printable(text.label(result))}\n  {text.explanation(result, evidence=False)}\n")
    for name, why in found.unusable.items():
        print(text.printable(f"{name} was stepped over: {why}\n"))
    rows = [(version, outcome or "no verdict") for version, outcome in found.outcomes.items()]
    print(*text.columns([("VERSION", "OUTCOME"), *rows]), "", sep="\n")
    for each in found.changes:
        over = f" (no verdict on {', '.join(each.stepped_over)})" if each.stepped_over else ""
        print(text.printable(f"{each.was} in {each.before}, {each.now} in {each.after}{over}"))
    if not found.changes:
        print("The outcome does not change." if any(found.outcomes.values()) else "No version gave a verdict.")
    if found.evidence == "stand-in":
        print("These were stand-ins, which say nothing about the releases.")
    if found.notes:
        print(*map(text.printable, found.notes), sep="\n")
    elif found.known:
        print("\nknown:", *(f"  {outcome}: {json.dumps(ranges)}" for outcome, ranges in found.known.items()), sep="\n")
