"""What the grid's panel shows of one case, as plain data for the page's script."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from kuberepro.reporting import changes, rerun, text, timeline
from kuberepro.reporting.allure_results import STAND_IN, web_links
from kuberepro.reporting.case_keys import CaseKey
from kuberepro.reporting.changes import Change
from kuberepro.reporting.grid import Grid
from kuberepro.reporting.merging import Cell
from kuberepro.reporting.text import date
from kuberepro.results.record import UNRECORDED, Result

Panel = dict[str, Any]


def address(key: CaseKey) -> str:
    """The case's name in the page's address, which is the same in every night's page."""
    return f"{key.row} on {key.column}"


def panels(grid: Grid, allure_link: Callable[[Cell], str] | None) -> dict[CaseKey, Panel]:
    changed = {each.key: each for each in grid.changes or ()}
    by_scenario: dict[str, list[CaseKey]] = defaultdict(list)
    for key, cell in grid.cells.items():
        if cell.result.observed and not cell.result.is_control:
            by_scenario[key.row.scenario].append(key)
    found = {key: _absence(result) for key, result in grid.missing.items()}
    for key, cell in grid.cells.items():
        found[key] = _panel(cell) | {
            "change": _change(changed[key]) if key in changed else None,
            "otherSide": _other_side(grid, key, by_scenario[key.row.scenario]),
            "allure": allure_link and allure_link(cell),
        }
    return found


def _panel(cell: Cell) -> Panel:
    result = cell.result
    earlier = (f"{date(each.result.started)}: {changes.state(each.result)}" for each in cell.entries[-2::-1])
    facts = {
        "Expected": "" if result.status == "skipped" else result.expected,
        "Observed": text.observed(result) if result.observed or result.repeats else "",
        "Evidence": STAND_IN if result.evidence == "stand-in" else result.evidence,
        "Build": f"{result.subject} {result.build}",
        "Cluster": text.cluster(result),
        "Tools": ", ".join(f"{name} {version}" for name, version in result.tools.items()),
        "Filled in": "\n".join(result.scaffolding),
        "Failed cleanup": "\n".join(result.failed_cleanup),
        "Run": f"{cell.run}, {date(result.started)}, {result.seconds:.1f} s",
        "Earlier runs": "\n".join(earlier),
        "Checksums": "\n".join(f"{name} {digest}" for name, digest in result.digests.items()),
    }
    steps = zip(timeline.step_names(result), result.steps, strict=True)
    return {
        **_about(result),
        "status": result.status,
        "verdict": _verdict(result),
        "explanation": "" if result.status == "passed" else text.explanation(result, evidence=False),
        "facts": {name: value for name, value in facts.items() if value},
        "outcomes": _outcomes(result),
        "timeline": [[f"{each.seconds:.2f} s", each.kind, each.text] for each in timeline.events(result)],
        "steps": [[name, f"{step.status}, {step.seconds:.2f} s", step.detail] for name, step in steps],
        "attachments": [[each.name, "", each.text] for each in result.attachments],
    }


def _outcomes(result: Result) -> list[dict[str, Any]]:
    """The checks of each outcome with the values that they read, those of the one that held first."""
    names = sorted(dict.fromkeys(each.outcome for each in result.checks), key=lambda name: name != result.observed)
    return [
        {
            "heading": f"Why it is {name}" if name == result.observed else f"Why it is not {name}",
            "checks": [[each.true, each.check, each.values] for each in result.checks if each.outcome == name],
        }
        for name in names
    ]


def _other_side(grid: Grid, key: CaseKey, siblings: list[CaseKey]) -> list[str] | None:
    """The address and the outcome of the nearest case in which the scenario shows something else."""
    own = grid.cells[key].result.observed
    others = [each for each in siblings if grid.cells[each].result.observed != own]
    if key not in siblings or not others:
        return None
    nearest = min(
        others,
        key=lambda each: (
            each.row != key.row,
            each.column != key.column,
            abs(siblings.index(each) - siblings.index(key)),
        ),
    )
    return [address(nearest), str(grid.cells[nearest].result.observed)]


def _change(change: Change) -> list[str]:
    """Sentences about what the case was before."""
    earlier = [
        f"It was {changes.state(each)} on {each.kubernetes}, on {date(each.started)}."
        for each in (change.before, change.last_definite)
        if each
    ]
    edited = ["The scenario has been edited since then."] if change.edited else []
    return (earlier or ["The previous results do not have this case."]) + edited


def _verdict(result: Result) -> str:
    """The result in a few words. Beside a bug that reproduced, a bare "passed" would read as fixed."""
    if result.status != "passed":
        return result.category or result.status
    return changes.state(result) if result.expected == UNRECORDED else f"{changes.state(result)}, as expected"


def _absence(result: Result) -> Panel:
    facts = {"Previously": f"{changes.state(result)}, {date(result.started)}"}
    why = "The previous results have this case, and these do not."
    return {**_about(result), "status": "inconclusive", "verdict": "missing", "explanation": why, "facts": facts}


def _about(result: Result) -> Panel:
    return {
        "name": text.label(result),
        "title": result.title,
        "description": result.description,
        "links": web_links(result),
        "command": rerun.command(result),
        "path": result.path,
    }
