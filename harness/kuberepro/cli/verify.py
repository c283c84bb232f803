"""kuberepro verify"""

import argparse
import shlex
from pathlib import Path

from kuberepro.base.errors import BadInput
from kuberepro.base.versions import is_version, plain
from kuberepro.cli import arguments, batch
from kuberepro.options import flags
from kuberepro.reporting import verification
from kuberepro.results.record import Result
from kuberepro.running import sampling


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, "+")
    parser.add_argument(
        "--baseline", metavar="BUILD", help="a build with the bug, or none (default: the buggy proof build)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write a one-page summary, the transcript and the records here"
    )


def main(args: argparse.Namespace) -> int:
    scenarios = arguments.selected(args)
    if args.out and (args.out.is_file() or any((args.out / name).exists() for name in verification.FILES)):
        raise BadInput(f"{args.out} is a file, or holds an earlier verification; choose another folder")

    def conclude(results: list[Result], status: int) -> tuple[str, int]:
        if why := batch.cut_short(results):
            headline, status = f"NOT VERIFIED: {why}", status or 3
        else:
            headline = verification.headline(results, status == 0, sampling.ONE_IN)
        if args.out:
            verification.write(args.out, results, status == 0, headline, _command(args, results))
        return headline, status

    return batch.execute(args, lambda planner: planner.verify(scenarios, args.baseline), strict=True, conclude=conclude)


def _command(args: argparse.Namespace, results: list[Result]) -> str:
    """The command line that makes the same verification, with the Kubernetes version that it had."""
    words = ["kuberepro", "verify", *args.scenarios]
    settings = {name: getattr(args, name) for name, flag in flags().items() if getattr(args, name) != flag["default"]}
    settings.pop("reports", None)
    ran_on = {each.kubernetes for each in results}
    if not args.k8s and len(ran_on) == 1 and results[0].subject != "kubernetes" and is_version(results[0].kubernetes):
        settings["k8s"] = plain(results[0].kubernetes)
    for name, value in (settings | {"baseline": args.baseline, "subject": args.subject, "tag": args.tag}).items():
        for each in value if isinstance(value, list) else [value]:
            if each is not None:
                words += [f"--{name.replace('_', '-')}", *([] if each is True else [str(each)])]
    return shlex.join(words)
