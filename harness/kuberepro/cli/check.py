"""kuberepro check"""

import argparse
import sys

from kuberepro.base.errors import BadFiles
from kuberepro.cli import arguments


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    try:
        scenarios = arguments.selected(args)
        if missing := [problem for each in scenarios for problem in each.missing.values()]:
            raise BadFiles(missing)
    except BadFiles as error:
        if not args.json:
            raise
        print(error, file=sys.stderr)
        arguments.print_json({"problems": [vars(each) | {"file": str(each.file)} for each in error.problems]})
        return 2
    if args.json:
        arguments.print_json({"problems": [], "scenarios": [each.name for each in scenarios]})
    else:
        count = len({each.path for each in scenarios})
        print(f"{count} scenario{'' if count == 1 else 's'}, no problems")
    return 0
