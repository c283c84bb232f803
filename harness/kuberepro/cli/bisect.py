"""kuberepro bisect"""

import argparse
import json
import sys
from functools import partial

from kuberepro.backends.cluster import ClusterSpec
from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.cli import arguments
from kuberepro.cli.signals import cancelled_by_signals
from kuberepro.reporting import terminal, text
from kuberepro.results.record import Result
from kuberepro.running import bisection
from kuberepro.running.own_command import run_against
from kuberepro.scenario import catalog
from kuberepro.session import Session

_SKIP = 125  # as for `git bisect run`


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("scenario", nargs="?", metavar="SCENARIO", help="searches the versions of its subject")
    what.add_argument(
        "--exec",
        metavar="CMD",
        help="searches Kubernetes versions with a shell command: 0 is fixed, 125 a skip, others to 127 buggy",
    )
    parser.add_argument("--from", dest="first", metavar="VERSION", help="the oldest version to try")
    parser.add_argument("--to", dest="last", metavar="VERSION", help="the newest version to try")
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
    )
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    results: list[Result] = []
    with Session(arguments.options_of(args), terminal.Display()) as session:
        if args.exec:
            candidates = _between(session.planner.kubernetes_versions(), args)
            found = bisection.search(candidates, partial(_by_command, session, args.exec))
        else:
            scenario, *others = catalog.select([args.scenario])
            if others:
                raise BadInput(f"bisect takes one scenario, and '{args.scenario}' names {len(others) + 1}")
            candidates = _between(session.planner.subject_versions(scenario), args)
            with session.display, cancelled_by_signals(session.runner.cancel) as signals, session:

                def measure(wanted: list[str]) -> bisection.Outcomes:
                    finished = session.run([session.planner.at_version(scenario, each) for each in wanted])
                    if signals:
                        raise Cancelled
                    results.extend(finished)
                    return {version: result.observed for version, result in zip(wanted, finished, strict=True)}

                found = bisection.search(candidates, measure)
    modelled = any(each.evidence == "stand-in" and each.observed for each in results)
    _tell(args, found, None if args.exec or modelled else bisection.known(candidates, found), results, modelled)
    troubles = [*session.runner.troubles, *(each.reason for each in results if each.cause in ("cleanup", "internal"))]
    for trouble in troubles:
        session.display.notify(trouble)
    return 0 if any(found.values()) and not troubles else 3


def _between(candidates: list[str], args: argparse.Namespace) -> list[str]:
    bounds = [(sign, bound) for sign, bound in ((">=", args.first), ("<=", args.last)) if bound]
    for _, bound in bounds:
        if not versions.is_version(bound):
            raise BadInput(f"'{bound}' is not a version")
    chosen = [
        each
        for each in candidates
        if all(versions.within(each, sign + versions.plain(bound)) for sign, bound in bounds)
    ]
    if len(chosen) < 2:
        raise BadInput(f"bisect needs at least two versions, and there are: {', '.join(chosen) or 'none'}")
    return chosen


def _by_command(session: Session, command: str, wanted: list[str]) -> bisection.Outcomes:
    """One at a time, since the user's command may not bear a twin."""
    found: bisection.Outcomes = {}
    for version in wanted:
        status = run_against(
            session.backend, ClusterSpec(version, owner="bisect"), ["sh", "-c", command], stdout=sys.stderr
        )
        if status > 127:
            raise Inconclusive(f"the command ended with status {status} on {version}, which stops the search")
        found[version] = None if status == _SKIP else "buggy" if status else "fixed"
        session.display.notify(f"{version}: {found[version] or 'skipped'} (exit {status})")
    return found


def _tell(
    args: argparse.Namespace,
    found: bisection.Outcomes,
    known: dict[str, list[str]] | None,
    results: list[Result],
    modelled: bool,
) -> None:
    changes = bisection.changes(found)
    evidence = "stand-in" if modelled else "real"
    if args.json:
        listed = [
            {"from": each.before, "to": each.after, "was": each.was, "now": each.now, "skipped": each.stepped_over}
            for each in changes
        ]
        arguments.print_json(
            {
                "changes": listed,
                "versions": found,
                "known": known,
                "evidence": evidence,
                "cases": [each.brief() for each in results],
            }
        )
        return
    for result in (each for each in results if each.status == "inconclusive"):
        print(f"{text.printable(text.label(result))}\n  {text.explanation(result, evidence=False)}\n")
    print(
        *text.columns(
            [("VERSION", "OUTCOME"), *((version, outcome or "no verdict") for version, outcome in found.items())]
        ),
        "",
        sep="\n",
    )
    for each in changes:
        over = f" (no verdict on {', '.join(each.stepped_over)})" if each.stepped_over else ""
        print(text.printable(f"{each.was} in {each.before}, {each.now} in {each.after}{over}"))
    if not changes:
        print("The outcome does not change." if any(found.values()) else "No version gave a verdict.")
    if modelled:
        print("These were stand-ins, which say nothing about the releases.")
    if known:
        print("\nknown:", *(f"  {outcome}: {json.dumps(ranges)}" for outcome, ranges in known.items()), sep="\n")
