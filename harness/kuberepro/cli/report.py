"""kuberepro report"""

import argparse
import os
from pathlib import Path

from kuberepro.api.reports import DEFAULT_FOLDER, report
from kuberepro.cli import arguments
from kuberepro.reporting import grid_text, terminal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help="folders of results (default: reports)")
    parser.add_argument("--since", type=Path, metavar="DIR", help="also list what changed since these results")
    parser.add_argument(
        "--out", type=Path, default=DEFAULT_FOLDER, metavar="DIR", help="where to write (default: reports)"
    )
    parser.add_argument("--no-allure", action="store_true", help="leave out the Allure report, which needs a download")
    arguments.add_options(parser, "offline")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    pages = report(*args.folders, **arguments.keywords(args, "folders"))
    if args.json:
        arguments.print_json(pages.document)
    else:
        names = [name for name in ("grid", "allure") if name in pages.files]
        links = [(f"{name}: {os.path.relpath(pages.files[name])}", "dim") for name in names]
        terminal.show([*grid_text.terminal(pages.grid), *links])
    return pages.status
