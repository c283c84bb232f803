"""kuberepro prove"""

import argparse
import json

from kuberepro.cli import arguments, batch
from kuberepro.reporting import proof
from kuberepro.results.record import Result
from kuberepro.running.changed import changed_since


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, without=("build",))
    parser.add_argument("--changed", metavar="GIT_REF", help="only scenarios that read a file which changed since then")


def main(args: argparse.Namespace) -> int:
    scenarios = arguments.selected(args)
    if args.changed and not (scenarios := changed_since(scenarios, args.changed)):
        print(json.dumps({"cases": []}) if args.json else f"No scenario has changed since {args.changed}.")
        return 0

    def conclude(results: list[Result], status: int) -> tuple[str, int]:
        if why := batch.cut_short(results):
            return f"Not proved: {why}", status or 3
        found = proof.conclude(results, {each.name: each.file.open for each in scenarios})
        return found.headline, status or (3 if found.not_proved else 0)

    return batch.execute(args, lambda planner: planner.prove(scenarios), strict=True, conclude=conclude)
