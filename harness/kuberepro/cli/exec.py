"""kuberepro exec"""

import argparse
from dataclasses import replace

from kuberepro.backends.choice import choose, resolve_versions
from kuberepro.cli import arguments
from kuberepro.reporting.terminal import Display
from kuberepro.running.own_command import run_against


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_options(parser, *arguments.CLUSTER_OPTIONS, "pull", without=("kubeconfig", "context"))
    parser.add_argument(
        "argv", nargs="+", metavar="COMMAND", help="after --; it gets KUBECONFIG and a matching kubectl"
    )


def main(args: argparse.Namespace) -> int:
    """With several versions it runs on each in turn, and gives the first status that is not 0."""
    display = Display()
    with choose(arguments.options_of(args), display.notify, display.download) as backend:
        wanted = resolve_versions(backend, backend.options.k8s)
        statuses = [run_against(backend, replace(backend.plain_spec(each), manual=True), args.argv) for each in wanted]
    return next(filter(None, statuses), 0)
