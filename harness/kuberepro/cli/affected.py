"""kuberepro affected"""

import argparse
import textwrap
from dataclasses import asdict
from typing import Any

from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.cli import arguments
from kuberepro.downloads.packages import pins
from kuberepro.reporting.text import printable
from kuberepro.scenario import affected
from kuberepro.scenario.loading import Scenario


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_selection(parser)
    parser.add_argument(
        "--k8s", required=True, metavar="VERSION", help="the version you run; a vendor's suffix is ignored"
    )
    parser.add_argument("--to", metavar="VERSION", help="the version you would upgrade to")
    arguments.add_json(parser)


def main(args: argparse.Namespace) -> int:
    now, later = _patch(args.k8s), args.to and _patch(args.to)
    scenarios = arguments.selected(args)
    considered = sorted((each for each in scenarios if each.subject.follows_cluster), key=lambda each: each.name)
    groups: dict[str, list[dict[str, Any]]] = {
        name: [] for name in ("present", "fixed", "introduced", "unknown", "unaffected")
    }
    for scenario in considered:
        first, second = affected.answer(scenario, now), affected.answer(scenario, later) if later else None
        groups[affected.group(first, second)].append(
            _entry(scenario, {now: first, **({later: second} if second else {})})
        )
    if args.json:
        arguments.print_json({"kubernetes": now, "to": later, "considered": len(considered), **groups})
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
    print(f"Considered {len(considered)} bugs of Kubernetes and kubectl: {counts}.")
    print(f"Left out: {len(scenarios) - len(considered)} of other subjects. A vendor may have backported a fix.")
    return 0


def _patch(text: str) -> str:
    """A minor means its newest pinned patch, as it does everywhere."""
    if text == "latest":
        return str(list(pins("local")["linux-64"]["kubernetes-server"])[-1])
    if not versions.is_version(text):
        raise BadInput(f"'{text}' is not a version such as 1.30, 1.30.4 or v1.30.4-gke.1348000")
    version = versions.plain(text)
    if versions.parse(version)[0] != 1:
        raise BadInput(f"'{text}' is not a Kubernetes version; OpenShift 4.N has Kubernetes 1.(N+13)")
    tables = (pins("local")["linux-64"]["kubernetes-server"], pins("kind")["images"])
    pinned = next(filter(None, (versions.newest_matching(version, list(table)) for table in tables)), None)
    return pinned or ".".join(map(str, versions.padded(versions.parse(version))))


def _entry(scenario: Scenario, answers: dict[str, affected.Answer]) -> dict[str, Any]:
    bases = {each.basis for each in answers.values()}
    needs = scenario.file.cluster
    return {
        "scenario": scenario.name,
        **scenario.file.model_dump(include={"title", "subject", "workaround", "links"}),
        "basis": None if None in bases else "measured" if bases == {"measured"} else "inferred",
        "needs_flags": bool(needs.flags)
        or any(_is_on(gate, version) for gate in needs.feature_gates.values() for version in answers),
        "versions": {version: asdict(each) for version, each in answers.items()},
    }


def _is_on(gate: str, version: str) -> bool:
    return gate in ("true", "false") or versions.within(version, gate)


def _lines(entry: dict[str, Any]) -> str:
    lines = [f"  {entry['scenario']}: {entry['title']}" + (" (with non-default flags)" if entry["needs_flags"] else "")]
    for version, answer in entry["versions"].items():
        lines.append(f"    {version}: {', '.join(filter(None, (answer['state'], answer['basis'])))} ({answer['why']})")
    if entry["workaround"]:
        lines.append(
            textwrap.fill(f"workaround: {entry['workaround']}", 116, initial_indent="    ", subsequent_indent="      ")
        )
    return "\n".join(lines)
