"""kuberepro prove"""

import argparse

from kuberepro.api.batches import prove
from kuberepro.cli import batch


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, without=("build",))
    parser.add_argument("--changed", metavar="GIT_REF", help="only scenarios that read a file which changed since then")


def main(args: argparse.Namespace) -> int:
    return batch.call(prove, args)
