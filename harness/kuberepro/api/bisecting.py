"""`bisect`: finds the versions or commits at which an outcome changes."""

import sys
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Unpack

from kuberepro.api.console import Console
from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.loading import catalog
from kuberepro.options import OptionKeywords, Options
from kuberepro.results.record import Evidence, Result
from kuberepro.running import bisection
from kuberepro.running.bisection import Outcomes, Transition
from kuberepro.running.own_command import run_against
from kuberepro.scenario import builds
from kuberepro.scenario.scenario import Scenario
from kuberepro.session import Session
from kuberepro.subjects.sources.git import GitSource

_SKIP = 125  # as for `git bisect run`


@dataclass
class Bisection:
    outcomes: Outcomes  # of each version or commit that was tried, oldest first; None where it gave no verdict
    known: dict[str, list[str]] | None = None  # for the scenario's `known`, if real releases were measured
    evidence: Evidence = "real"
    results: list[Result] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)  # why a commit or a version could not be built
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
    """As `kuberepro bisect`: searches a subject's versions or commits, or Kubernetes versions with a command."""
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
        raise BadInput(f"bisect takes one scenario, and '{name}' names {len(others) + 1}, such as {scenario.name}")
    over_commits = any((bound or "").startswith("git:") for bound in (first, last))
    results: list[Result] = []
    unusable: dict[str, str] = {}

    def measure(wanted: list[str]) -> Outcomes:
        cases = {}
        for each in wanted:
            case = (session.planner.at_commit if over_commits else session.planner.at_version)(scenario, each)
            try:
                session.runner.check_ahead([case])
            except BadInput as error:
                unusable[each] = str(error)
            else:
                cases[each] = case
        finished = dict(zip(cases, session.run(list(cases.values())), strict=True))
        if console.was_interrupted:
            raise Cancelled
        results.extend(finished.values())
        return {each: finished[each].observed if each in finished else None for each in wanted}

    with console.attending(session):
        if over_commits:
            outcomes = bisection.search(_commits(session, scenario, first, last), measure, lambda _: "one line")
            return Bisection(outcomes, None, "real", results, unusable)
        candidates = _between(session.planner.subject_versions(scenario), first, last)
        outcomes = bisection.search(candidates, measure)
    if any(each.evidence == "stand-in" and each.observed for each in results):
        return Bisection(outcomes, None, "stand-in", results, unusable)
    return Bisection(outcomes, bisection.known(candidates, outcomes), "real", results, unusable)


def _commits(session: Session, scenario: Scenario, first: str | None, last: str | None) -> list[str]:
    bounds = [first or "", last or "git:HEAD"]
    if not all(each.startswith("git:") for each in bounds):
        raise BadInput("to search commits, give the oldest as --from git:REF, and any --to as git:REF too")
    oldest, newest = (builds.parse_build(each, scenario.subject, Path.cwd()).value for each in bounds)
    commits = GitSource(scenario.subject).repository(session.backend.store).commits_between(oldest, newest)
    if len(commits) < 2:
        raise BadInput(f"bisect needs at least two commits, and '{oldest}' is '{newest}'")
    return commits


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
            session.backend,
            replace(session.backend.plain_spec(version), owner="bisect"),
            ["sh", "-c", command],
            stdout=sys.stderr,
        )
        if status > 127:
            raise Inconclusive(f"the command ended with status {status} on {version}, which stops the search")
        found[version] = None if status == _SKIP else "buggy" if status else "fixed"
        session.display.notify(f"{version}: {found[version] or 'skipped'} (exit {status})")
    return found
