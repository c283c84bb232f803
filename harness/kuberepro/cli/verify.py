"""kuberepro verify"""

import argparse
from pathlib import Path

from kuberepro.api.batches import verify
from kuberepro.cli import batch


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, "+")
    parser.add_argument(
        "--baseline", metavar="BUILD", help="a build with the bug, or none (default: the buggy proof build)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write a one-page summary, the transcript and the records here"
    )


def main(args: argparse.Namespace) -> int:
    return batch.call(verify, args)
