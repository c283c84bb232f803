"""kuberepro affected"""

import argparse
import textwrap
from typing import Any

from kuberepro.api.known_bugs import affected
from kuberepro.cli import arguments
from kuberepro.reporting.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    parser.add_argument(
        "--k8s", required=True, metavar="VERSION", help="the version you run; a vendor's suffix is ignored"
    )
    parser.add_argument("--to", metavar="VERSION", help="the version you would upgrade to")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    bugs = affected(*args.scenarios, **arguments.keywords(args, "scenarios"))
    now, later, groups = bugs.kubernetes, bugs.to, bugs.groups
    if args.json:
        arguments.print_json({"kubernetes": now, "to": later, "considered": bugs.considered, **groups})
        return 0
    headings = {
        "present": f"Present in {now}" + (f", and not known to be fixed in {later}" if later else ""),
        "fixed": f"Fixed by the upgrade to {later}",
        "introduced": f"Brought by the upgrade to {later}",
        "unknown": "Unknown",
    }
    for name, heading in headings.items():
        if groups[name]:
            print(f"{heading} ({len(groups[name])})", *(printable(_lines(each)) for each in groups[name]), "", sep="\n")
    counts = ", ".join(
        f"{len(entries)} {name}" for name, entries in groups.items() if later or name not in ("fixed", "introduced")
    )
    print(f"Considered {bugs.considered} bugs of Kubernetes and kubectl: {counts}.")
    print(f"Left out: {bugs.left_out} of other subjects. A vendor may have backported a fix.")
    return 0


def _lines(entry: dict[str, Any]) -> str:
    lines = [f"  {entry['scenario']}: {entry['title']}" + (" (with non-default flags)" if entry["needs_flags"] else "")]
    for version, answer in entry["versions"].items():
        lines.append(f"    {version}: {', '.join(filter(None, (answer['state'], answer['basis'])))} ({answer['why']})")
    if entry["workaround"]:
        lines.append(
            textwrap.fill(f"workaround: {entry['workaround']}", 116, initial_indent="    ", subsequent_indent="      ")
        )
    return "\n".join(lines)
