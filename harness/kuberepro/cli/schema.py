"""kuberepro schema"""

import argparse

from kuberepro.cli import arguments
from kuberepro.loading import reference


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", choices=reference.FILES, default="scenario", help="default: scenario")
    parser.add_argument("--markdown", action="store_true", help="print the keys as a reference instead")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    if args.markdown:
        print(reference.markdown(args.file))
    else:
        arguments.print_json(reference.json_schema(args.file))
    return 0
