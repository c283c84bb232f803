"""kuberepro draft"""

import argparse
import json
import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kuberepro.api.drafts import draft
from kuberepro.cli import arguments
from kuberepro.drafting import composing
from kuberepro.drafting.findings import Note
from kuberepro.reporting.text import printable

if TYPE_CHECKING:
    from kuberepro.drafting.comparing.comparison import Comparison

_MOST_DIFFERENCES = 15  # that are printed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT", help="a file with the report as pasted, or - for standard input")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the scenario's folder: new, or empty")
    parser.add_argument(
        "--k8s",
        metavar="BUGGY,FIXED",
        help="run the steps on two versions, and propose outcomes; with --build, the one version to use",
    )
    parser.add_argument(
        "--build", action="append", help="the buggy build of the subject, and given again, the fixed one; as --k8s"
    )
    parser.add_argument("--subject", help="what the bug is in (default: the tool whose command shows it)")
    arguments.add_options(parser, "backend", "upstream", "offline", "pull")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    drafted = draft(**arguments.keywords(args))
    read, files, repairs, compared = drafted.report, drafted.files, drafted.repairs, drafted.comparison
    if args.json:
        arguments.print_json(
            {
                "folder": str(args.out),
                "files": files,
                "title": read.title,
                "subject": drafted.subject,
                "links": read.links,
                "objects": [each.manifest for each in read.objects],
                "versions": read.versions,
                "repairs": list(map(vars, repairs)),
                "left_out": list(map(vars, drafted.left_out)),
                "comparison": compared and _as_json(compared),
            }
        )
        return 0
    lines = [f"Wrote {args.out}: {', '.join(files)}"]
    lines += [f"Subject: {drafted.subject}", f"Versions in the report: {composing.stated_versions(read) or 'none'}"]
    lines += [*_listed("Repaired", repairs), *_listed("Left out", drafted.left_out)]
    if compared:
        lines += _told(compared)
    elif not drafted.has_steps:
        lines += [
            "",
            "The report has no object or command that would try the subject, so the steps are yours to write.",
        ]
    folder = shlex.quote(str(args.out))
    if compared and compared.outcomes:
        lines += ["", f"Next: read the proposed checks in scenario.yaml, then run: kuberepro prove {folder}"]
    else:
        lines += ["", f"Next: fill in each TODO in scenario.yaml, then run: kuberepro check {folder}"]
    print(printable("\n".join(lines)))
    return 0


def _as_json(compared: "Comparison") -> dict[str, Any]:
    differences = [{"step": each.step, "what": each.what, "values": each.values} for each in compared.differences]
    return {key: value for key, value in vars(compared).items() if key != "may_fail"} | {"differences": differences}


def _listed(heading: str, notes: list[Note]) -> Iterator[str]:
    places: dict[str, dict[int, None]] = {}
    for note in notes:
        places.setdefault(note.text, {})[note.line] = None
    if places:
        yield f"\n{heading}:"
    for text, numbers in places.items():
        yield f"  {'lines' if len(numbers) > 1 else 'line'} {', '.join(map(str, numbers))}: {text}"


def _told(compared: "Comparison") -> list[str]:
    old, new = compared.versions
    width = max(len(old), len(new)) + 2
    found = sorted(compared.differences, key=lambda each: -each.fit)
    lines = ["", f"What differs between {old} and {new}:"] if found else []
    for each in found[:_MOST_DIFFERENCES]:
        lines.append(f"  {each.step}: {each.what}")
        for build, value in zip(compared.versions, each.values, strict=True):
            text = "(none)" if value in (None, "") else _shown(value)[:400]
            lines.append(f"    {build:{width}}{textwrap.indent(text, ' ' * (width + 4)).lstrip()}")
    if len(found) > _MOST_DIFFERENCES:
        lines.append(f"  and {len(found) - _MOST_DIFFERENCES} more, which --json lists")
    lines += ["", *(f"Both builds refused {name}: {message:.400}" for name, message in compared.refused.items())]
    lines += compared.unsent
    if compared.outcomes:
        return [*lines, f"Proposed checks, taking {old} as buggy and {new} as fixed: {compared.reason}."]
    return [*lines, f"No checks are proposed: {compared.reason}."]


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
