"""kuberepro cache"""

import argparse
import fnmatch

from kuberepro.backends import choice, warm
from kuberepro.base.errors import BadInput
from kuberepro.base.files import size_of
from kuberepro.cli import arguments
from kuberepro.downloads.store import Store
from kuberepro.reporting import text
from kuberepro.reporting.terminal import Display


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    arguments.add_json(parser)
    actions = parser.add_subparsers(metavar="ACTION")
    arguments.add_json(actions.add_parser("list", help="show what is cached (the default)"))
    prefetch = actions.add_parser("prefetch", help="download what these scenarios need, so that --offline works")
    prefetch.set_defaults(action=_prefetch)
    arguments.add_selection(prefetch)
    arguments.add_options(prefetch, "k8s", "backend", "image", "upstream", "build", "pull", "pods")
    clean = actions.add_parser("clean", help="remove downloads")
    clean.set_defaults(action=_clean)
    clean.add_argument(
        "patterns", nargs="*", metavar="GLOB", help="only entries with these names, such as 'terraform*'"
    )


def main(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _list(args: argparse.Namespace) -> None:
    store = Store()
    sizes = {entry.name: size_of(entry) for entry in store.entries()}
    if args.json:
        arguments.print_json(
            {"path": str(store.root), "entries": [{"name": name, "bytes": size} for name, size in sizes.items()]}
        )
    else:
        rows = [*sizes.items(), (f"total in {store.root}", sum(sizes.values()))]
        print(*text.columns([(f"{size >> 20:>6} MiB", name) for name, size in rows]), sep="\n")


def _prefetch(args: argparse.Namespace) -> None:
    from kuberepro.running import downloads  # listing and cleaning do without the models
    from kuberepro.running.plan import Planner

    scenarios, options = arguments.selected(args), arguments.options_of(args)
    with Display() as display:
        # Not `choose`: a machine may fill its cache before it has a container engine.
        backend = (
            choice.create(options.backend, options, Store(pull=options.pull, progress=display.download))
            if options.backend
            else choice.choose(options, display.notify, display.download)
        )
        cases = [case for case in Planner(backend).run(scenarios) if not case.skip]
        if announcement := downloads.announcement(backend, cases):
            display.notify(announcement)
        for reason in downloads.prefetch(backend, cases):
            display.notify(f"Some cases will be skipped: {reason}")
    print(f"The cache has what {len(cases)} cases need.")


def _clean(args: argparse.Namespace) -> None:
    if warm.running():
        raise BadInput("a warm cluster is running from the cache; run `kuberepro down` first")
    store = Store()
    entries = [
        each for each in store.entries() if any(fnmatch.fnmatch(each.name, glob) for glob in args.patterns or ["*"])
    ]
    freed = sum(map(size_of, entries))
    for entry in entries:
        store.remove(entry)
    print(f"Removed {len(entries)} entries, {freed >> 20} MiB.")
