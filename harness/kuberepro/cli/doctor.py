"""kuberepro doctor"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor

from kuberepro.backends import choice, warm
from kuberepro.base import locations, versions
from kuberepro.cli import arguments
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.options import BACKENDS
from kuberepro.reporting import text


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_options(parser, "kubeconfig", "context")
    parser.add_argument(
        "--matrix", action="store_true", help="print the pinned minors of local and kind as a CI matrix"
    )
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    if args.matrix:
        print(json.dumps({"include": _matrix()}))
        return 0
    backends = [choice.create(name, arguments.options_of(args), Store(offline=True)) for name in BACKENDS]
    with ThreadPoolExecutor() as threads:
        lacking = list(threads.map(lambda backend: backend.lacks(), backends))
    report = [
        {"name": backend.name, "usable": not lacks, "lacks": lacks, "versions": backend.pinned()}
        | {"lacks_for_pods": backend.lacks_for_pods()}
        for backend, lacks in zip(backends, lacking, strict=True)
    ]
    if args.json:
        arguments.print_json(
            {"platform": packages.PLATFORM, "cache": str(locations.cache()), "warm": warm.running(), "backends": report}
        )
    else:
        rows = [("BACKEND", "STATE", "")]
        for backend, lacks in zip(backends, lacking, strict=True):
            minors = " ".join(dict.fromkeys(map(versions.minor, backend.pinned())))
            rows.append((backend.name, "needs" if lacks else "ready", "; ".join(lacks) or minors))
            if not lacks and (for_pods := backend.lacks_for_pods()):
                rows.append((f"{backend.name} pods", "needs", for_pods))
        print(*text.columns(rows), sep="\n")
        print(
            f"\nplatform: {packages.PLATFORM}\ncache: {locations.cache()}\nwarm: {', '.join(warm.running()) or 'none'}"
        )
    return 3 if all(lacking) else 0


def _matrix() -> list[dict[str, str]]:
    """Hosted runners have cgroup v2, on which the oldest node images do not start."""
    kind = packages.pins("kind")
    pinned = {
        "local": list(packages.pins("local")["linux-64"]["kubernetes-server"]),
        "kind": [each for each in kind["images"] if not versions.within(each, kind["needs_cgroup_v1"])],
    }
    return [
        {"backend": name, "k8s": minor}
        for name, each in pinned.items()
        for minor in dict.fromkeys(map(versions.minor, each))
    ]
