"""kuberepro list"""

import argparse

from kuberepro.cli import arguments
from kuberepro.reporting import text


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    scenarios = sorted(arguments.selected(args), key=lambda each: (each.area, each.name))
    if args.json:
        told = {"title", "description", "workaround", "links", "tags", "subject", "proof"}
        entries = [
            {
                "name": each.name,
                "scenario": each.name,
                "area": each.area,
                "needs": each.needs,
                "path": str(each.folder),
                **each.file.model_dump(include=told),
                "known": {
                    outcome: [item for entry in entries for item in entry.as_written()]
                    for outcome, entries in each.file.known.items()
                },
                "outcomes": list(each.file.outcomes),
            }
            for each in scenarios
        ]
        arguments.print_json({"scenarios": entries})
    else:
        rows = [
            (
                each.name,
                each.area or "-",
                each.subject.name,
                ", ".join(each.needs) or "-",
                " ".join(each.file.title.split()),
            )
            for each in scenarios
        ]
        print(*text.columns([("SCENARIO", "AREA", "SUBJECT", "NEEDS", "TITLE"), *rows]), sep="\n")
    return 0
