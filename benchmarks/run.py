"""Runs the benchmarks in a scratch folder, and prints a Markdown table. See docs/performance.md."""

import argparse
import contextlib
import tempfile
from pathlib import Path

import interfaces
import peers
from measuring import KUBEREPRO, ROOT, once, row

ALL = [
    peers.probes,
    peers.kind,
    peers.pod,
    peers.start,
    peers.small_cases,
    peers.matrix,
    interfaces.commands,
    interfaces.fronts,
    interfaces.growth,
    interfaces.proxy,
]
BY_NAME = {each.__name__: each for each in ALL}
NEED_INPUTS = {"probes", "kind", "pod"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BY_NAME)} (default: all)")
parser.add_argument(
    "--inputs", type=Path, default=ROOT.parent / "shared", help="the folder with bugs/ and offline-engine/"
)
args = parser.parse_args()
if unknown := set(args.names) - set(BY_NAME):
    parser.error(f"there is no benchmark {min(unknown)}")
inputs = args.inputs.resolve()

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    once([KUBEREPRO, "cache", "prefetch", "--k8s", "all"])
    row("Work", "kuberepro", "Against", "Result")
    print("|---|---|---|---|")
    for name in args.names or BY_NAME:
        if name in NEED_INPUTS and not inputs.is_dir():
            row(name, f"not run: there is no {inputs}")
        else:
            BY_NAME[name](inputs)
