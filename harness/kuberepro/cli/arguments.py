"""Arguments that several commands take."""

import argparse
import json
from typing import TYPE_CHECKING, Any

from kuberepro.options import Options, flags

if TYPE_CHECKING:
    from kuberepro.scenario.scenario import Scenario

CLUSTER_OPTIONS: tuple[str, ...] = (
    "k8s",
    "backend",
    "image",
    "kubeconfig",
    "context",
    "upstream",
    "offline",
    "preset",
    "pull_secret",
)
CLUSTER_OPTIONS += ("pods", "allow_privileged")


def add_options(parser: argparse.ArgumentParser, *only: str, without: tuple[str, ...] = ()) -> None:
    for name, settings in flags().items():
        if (not only or name in only) and name not in without:
            parser.add_argument(f"--{name.replace('_', '-')}", **settings)


def options_of(args: argparse.Namespace) -> Options:
    return Options(**{name: getattr(args, name) for name in flags() if hasattr(args, name)})


def keywords(args: argparse.Namespace, *positional: str) -> dict[str, Any]:
    """The parsed options, as the keyword arguments of the command's function."""
    return {name: value for name, value in vars(args).items() if name not in ("command", "main", "json", *positional)}


def add_selection(parser: argparse.ArgumentParser, count: str = "*") -> None:
    default = "" if count == "+" else " (default: ./scenarios, else the shipped catalog)"
    parser.add_argument(
        "scenarios", nargs=count, metavar="SCENARIO", help=f"a name, a glob of names, or a path{default}"
    )
    parser.add_argument("--area", action="append", default=[], help="only scenarios in this area; repeatable")
    parser.add_argument("--subject", action="append", default=[], help="only scenarios with this subject; repeatable")
    parser.add_argument("--tag", action="append", default=[], help="only scenarios with this tag; repeatable")


def selected(args: argparse.Namespace) -> "list[Scenario]":
    from kuberepro.loading import catalog  # `exec` and `up` do without the models

    return catalog.select(args.scenarios, subject=args.subject, tag=args.tag, area=args.area)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document, and nothing else, on stdout")


def print_json(document: Any) -> None:
    print(json.dumps(document, indent=2), flush=True)
