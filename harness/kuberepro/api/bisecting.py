"""`bisect`: finds the versions at which an outcome changes."""

import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Unpack

from kuberepro.api.console import Console
from kuberepro.backends.cluster import ClusterSpec
from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.loading import catalog
from kuberepro.options import OptionKeywords, Options
from kuberepro.results.record import Evidence, Result
from kuberepro.running import bisection
from kuberepro.running.bisection import Outcomes, Transition
from kuberepro.running.own_command import run_against
from kuberepro.session import Session

_SKIP = 125  # as for `git bisect run`


@dataclass
class Bisection:
    outcomes: Outcomes  # of each version that was tried, oldest first; None where it gave no verdict
    known: dict[str, list[str]] | None = None  # for the scenario's `known`, if real releases were measured
    evidence: Evidence = "real"
    results: list[Result] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)

    @property
    def changes(self) -> list[Transition]:
        return bisection.changes(self.outcomes)

    @property
    def status(self) -> int:
        """The command's exit status."""
        return 0 if any(self.outcomes.values()) and not self.troubles else 3


def bisect(
    scenario: str | Path | None = None,
    *,
    exec: str | None = None,
    from_: str | None = None,
    to: str | None = None,
    console: Console | None = None,
    **options: Unpack[OptionKeywords],
) -> Bisection:
    """As `kuberepro bisect`: searches the versions of a scenario's subject, or of Kubernetes with a shell command."""
    if bool(scenario) == bool(exec):
        raise BadInput("bisect takes either a scenario or a command")
    if options.get("build"):
        raise BadInput("bisect chooses the builds itself; limit them with --from and --to")
    console = console or Console()
    with Session(Options.of(options), console.display) as session:
        if exec:
            candidates = _between(session.planner.kubernetes_versions(), from_, to)
            found = Bisection(bisection.search(candidates, partial(_by_command, session, exec)))
        else:
            found = _by_scenario(session, console, str(scenario), from_, to)
    found.troubles += session.runner.troubles
    found.troubles += [each.reason for each in found.results if each.cause in ("cleanup", "internal")]
    return found


def _by_scenario(session: Session, console: Console, name: str, first: str | None, last: str | None) -> Bisection:
    scenario, *others = catalog.select([name])
    if others:
        raise BadInput(f"bisect takes one scenario, and '{name}' names {len(others) + 1}")
    candidates = _between(session.planner.subject_versions(scenario), first, last)
    results: list[Result] = []

    def measure(wanted: list[str]) -> Outcomes:
        finished = session.run([session.planner.at_version(scenario, each) for each in wanted])
        if console.was_interrupted:
            raise Cancelled
        results.extend(finished)
        return {version: result.observed for version, result in zip(wanted, finished, strict=True)}

    with console.attending(session):
        outcomes = bisection.search(candidates, measure)
    if any(each.evidence == "stand-in" and each.observed for each in results):
        return Bisection(outcomes, None, "stand-in", results)
    return Bisection(outcomes, bisection.known(candidates, outcomes), "real", results)


def _between(candidates: list[str], first: str | None, last: str | None) -> list[str]:
    bounds = [(sign, bound) for sign, bound in ((">=", first), ("<=", last)) if bound]
    for _, bound in bounds:
        if not versions.is_version(bound):
            raise BadInput(f"'{bound}' is not a version")
    chosen = [
        each
        for each in candidates
        if all(versions.within(each, sign + versions.plain(bound)) for sign, bound in bounds)
    ]
    if len(chosen) < 2:
        raise BadInput(f"bisect needs at least two versions, and there are: {', '.join(chosen) or 'none'}")
    return chosen


def _by_command(session: Session, command: str, wanted: list[str]) -> Outcomes:
    """Runs the command on each version. They go one at a time, as two copies of it might clash."""
    found: Outcomes = {}
    for version in wanted:
        status = run_against(
            session.backend, ClusterSpec(version, owner="bisect"), ["sh", "-c", command], stdout=sys.stderr
        )
        if status > 127:
            raise Inconclusive(f"the command ended with status {status} on {version}, which stops the search")
        found[version] = None if status == _SKIP else "buggy" if status else "fixed"
        session.display.notify(f"{version}: {found[version] or 'skipped'} (exit {status})")
    return found
