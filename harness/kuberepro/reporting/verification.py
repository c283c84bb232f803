"""What a vendor attaches to a ticket: the headline of `verify`, one page, the transcript, and the records."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from kuberepro.reporting import text, transcript
from kuberepro.reporting.markdown import block, code, table
from kuberepro.results.record import BORROWED, CONTROL, FORMAT, Result

PAGE, TRANSCRIPT, RECORDS = FILES = ("verification.md", "transcript.md", "verification.json")
MOST_LINES = 80


@dataclass(frozen=True)
class _Comparison:
    """A candidate on one scenario and cluster, with what it is measured against."""

    candidate: Result
    baseline: Result | None
    control: Result | None

    @property
    def sides(self) -> list[Result]:
        return [self.baseline, self.candidate] if self.baseline else [self.candidate]

    @property
    def verified(self) -> bool:
        return all(each.status == "passed" for each in (*self.sides, self.control) if each)


def headline(results: Sequence[Result], verified: bool, one_in: int) -> str:
    """The verdict with its counts. `one_in` is the error rate that the number of attempts was chosen for."""
    baselines, candidates, controls = (_with_role(results, role) for role in ("baseline", "candidate", CONTROL))
    by_build = {each.build: [other for other in candidates if other.build == each.build] for each in candidates}
    counts = (f"{build} was fixed in {_fraction(cases)} attempts" for build, cases in by_build.items())
    line = f"{'VERIFIED' if verified else 'NOT VERIFIED'}: {', '.join(counts)}"
    if baselines:
        names = ", ".join(dict.fromkeys(each.build for each in baselines))
        modelled = ", a stand-in and not a real release," if any(e.evidence == "stand-in" for e in baselines) else ""
        shown = "showed the bug in" if any(map(_count, baselines)) else "did not show the bug:"
        line += f", and the baseline {names}{modelled} {shown} {_fraction(baselines)}."
    else:
        line += ", with no baseline: nothing here shows that the bug would have been seen, so there is no error rate."
    if verified and baselines:
        line += f" A build that has the baseline's bug passes at most 1 time in {one_in:,}."
    for note in dict.fromkeys(note for each in candidates for note in each.scaffolding if note.endswith(BORROWED)):
        line += f" It ran with {note}, so the fix could also lie there."
    if any(each.status == "failed" for each in controls):
        line += " A build that does nothing is fixed too, so the scenario cannot tell."
    elif any(each.status != "passed" for each in controls):
        line += " The build that does nothing gave no clear result."
    return line


def write(folder: Path, results: Sequence[Result], verified: bool, summary: str, command: str) -> None:
    """Writes the three files. `summary` is the headline, and `command` runs the verification again."""
    about = {
        "format": FORMAT,
        "verified": verified,
        "headline": summary,
        "command": command,
        "kuberepro": metadata.version("kuberepro"),
        "date": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }
    top = [f"# Fix {'verified' if verified else 'not verified'}", block(summary)]
    bottom = [
        "## Run it again",
        block(command, "sh"),
        f"kuberepro {about['kuberepro']}, {about['date']}. `{TRANSCRIPT}` has the steps, and `{RECORDS}` the records.",
    ]
    comparisons = _comparisons(results)
    pages = ("\n\n".join([*top, *_body(comparisons, rows), *bottom]) + "\n" for rows in range(30, -1, -1))
    page = next(each for each in pages if each.count("\n") <= MOST_LINES)
    parts = [part for each in results for part in transcript.sections(each, f"{_title(each)}: {_says(each)}")]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PAGE).write_text(page, "utf-8")
    (folder / TRANSCRIPT).write_text("\n\n".join([*top, *parts]) + "\n", "utf-8")
    (folder / RECORDS).write_text(json.dumps(about | {"cases": [each.to_json() for each in results]}, indent=1) + "\n")


def _with_role(results: Sequence[Result], role: str) -> list[Result]:
    return [each for each in results if each.role == role]


def _comparisons(results: Sequence[Result]) -> list[_Comparison]:
    """Those that are not verified come first."""

    def partner(candidate: Result, role: str) -> Result | None:
        related = [each for each in _with_role(results, role) if each.scenario == candidate.scenario]
        return next((each for each in related if each.kubernetes == candidate.kubernetes), next(iter(related), None))

    found = [
        _Comparison(each, partner(each, "baseline"), partner(each, CONTROL))
        for each in _with_role(results, "candidate")
    ]
    return sorted(found, key=lambda each: each.verified)


def _count(result: Result) -> int:
    """The attempts that showed what was expected."""
    return result.repeats.get(result.expected, 0)


def _fraction(results: Sequence[Result]) -> str:
    return f"{sum(map(_count, results))} of {sum(sum(each.repeats.values()) for each in results)}"


def _title(result: Result) -> str:
    return "The build that does nothing" if result.is_control else result.role.capitalize()


def _says(result: Result) -> str:
    """In a few words. Beside a baseline, "passed" would read as fixed."""
    if result.status == "skipped" or (result.status == "inconclusive" and not _count(result)):
        return result.status
    if result.is_control:
        return "not fixed" if result.status == "passed" else "fixed, so the scenario cannot tell"
    if result.role == "baseline":
        return f"shows the bug in {_fraction([result])} attempts" if _count(result) else "does not show the bug"
    return f"fixed in {'' if result.status == 'passed' else 'only '}{_fraction([result])} attempts"


def _body(comparisons: list[_Comparison], most_rows: int) -> list[str]:
    """The first comparison in detail, after a list of all if there are several. No table has more than `most_rows`."""

    def limited(heading: Sequence[str], rows: Sequence[Sequence[str]], least: int = 0) -> str:
        most = max(most_rows, least)
        rest = [[f"and {len(rows) - most} more in `{TRANSCRIPT}`"]] if len(rows) > most + 1 else rows[most:]
        return table(heading, [*rows[:most], *rest])

    first = comparisons[0]
    candidate, sides = first.candidate, [each.role.capitalize() for each in first.sides]
    parts = [f"**The bug:** {code(candidate.title)} {' '.join(map(code, candidate.links[:3]))}".strip()]
    if len(comparisons) > 1:
        parts += [
            limited(("Scenario", "Kubernetes", "Build", "Baseline", "Candidate"), list(map(_overview, comparisons))),
            "The rest of this page is about the first of these.",
        ]
    parts += [limited(("", *sides), _identities(first), least=4), "## What decides it"]
    parts += [limited(("Outcome", "Check", *sides), _checks(first), least=2)]
    parts += [limited(("Value", *sides), _values(first), least=2), "## What we supplied"]
    return [*parts, "\n".join(f"- {each}" for each in _supplied(first))]


def _overview(comparison: _Comparison) -> list[str]:
    candidate, baseline = comparison.candidate, comparison.baseline
    names = map(code, (candidate.scenario, candidate.kubernetes, candidate.build))
    return [*names, _says(baseline) if baseline else "none", _says(candidate)]


def _identities(comparison: _Comparison) -> list[list[str]]:
    sides = comparison.sides
    rows = [
        ["Build", *(code(each.build) + (" (a stand-in)" if each.evidence == "stand-in" else "") for each in sides)],
        ["Result", *map(_says, sides)],
        ["Cluster", *(code(text.cluster(each)) for each in sides)],
    ]
    if any(each.status != "passed" for each in sides):
        rows.append(["Reason", *(code(each.reason) for each in sides)])
    names = dict.fromkeys(name for each in sides for name in each.digests)
    by_name = {name: [code(each.digests.get(name, "")) for each in sides] for name in names}
    for name, digests in by_name.items():
        if (
            name == comparison.candidate.subject
            or len(set(digests)) > 1
            or comparison.candidate.subject == "kubernetes"
        ):
            rows.append([code(name), *digests])
    return rows


def _checks(comparison: _Comparison) -> list[list[str]]:
    """Those of buggy and fixed come before those of other outcomes."""
    truths = [{(each.outcome, each.check): each.true for each in side.checks} for side in comparison.sides]
    keys = sorted(
        dict.fromkeys(key for side in truths for key in side), key=lambda key: key[0] not in ("buggy", "fixed")
    )
    words = {True: "true", False: "false", None: ""}
    return [[code(key[0]), code(key[1], 600), *(words[side.get(key)] for side in truths)] for key in keys]


def _values(comparison: _Comparison) -> list[list[str]]:
    """Those that differ between the sides come first."""
    sides = [
        {(index, path): value for index, each in enumerate(side.checks) for path, value in each.values.items()}
        for side in comparison.sides
    ]
    keys = sorted(dict.fromkeys(key for side in sides for key in side), key=lambda key: key[0])
    rows = dict.fromkeys((code(key[1]), *(code(side.get(key, "")) for side in sides)) for key in keys)
    return sorted(map(list, rows), key=lambda row: len(set(row[1:])) == 1)


def _supplied(comparison: _Comparison) -> list[str]:
    candidate = comparison.candidate
    tools = ", ".join(
        code(f"{name} {version}") for name, version in candidate.tools.items() if name != candidate.subject
    )
    scaffolding = dict.fromkeys(each for side in comparison.sides for each in side.scaffolding)
    lines = [
        f"The scenario {code(candidate.scenario)}, with the hash {code(f'sha256:{candidate.scenario_hash}')}.",
        f"The steps and the build ran as {candidate.ran_as}." if candidate.ran_as else "",
        f"Tools: {tools}." if tools else "",
        f"Scaffolding: {'; '.join(scaffolding)}." if scaffolding else "",
        f"Where the outcomes can still change, fixed had to keep holding for {candidate.settle:g} s.",
        f"A build that does nothing, as a control: {_says(comparison.control)}." if comparison.control else "",
    ]
    return list(filter(None, lines))
