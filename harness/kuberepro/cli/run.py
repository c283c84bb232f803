"""kuberepro run"""

import argparse

from kuberepro.api.batches import run_and_sum_up
from kuberepro.cli import batch


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser)


def main(args: argparse.Namespace) -> int:
    return batch.call(run_and_sum_up, args)
