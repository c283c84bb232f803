"""`bisect`: finds the versions or commits at which an outcome changes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Unpack

from kuberepro.api.console import Console
from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.loading import catalog, rewriting
from kuberepro.options import OptionKeywords, Options
from kuberepro.results.record import Evidence, Result
from kuberepro.running import bisection
from kuberepro.running.bisection import Outcomes, Transition
from kuberepro.running.case import Case
from kuberepro.running.own_command import run_against
from kuberepro.running.placement import keep_rival_crds_apart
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
    scenario: str = ""
    notes: list[str] = field(default_factory=list)  # what `write` has done to the scenario's file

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
    write: bool = False,
    console: Console | None = None,
    **options: Unpack[OptionKeywords],
) -> Bisection:
    """As `kuberepro bisect`: searches a subject's versions or commits, or Kubernetes versions with a command."""
    if bool(scenario) == bool(exec):
        raise BadInput("bisect takes either a scenario or a command")
    if not exec:
        first, *others = catalog.select([str(scenario)])
        if others:
            raise BadInput(f"bisect takes one scenario, and '{scenario}' names {len(others) + 1}, such as {first.name}")
        return bisect_each([first], from_=from_, to=to, write=write, console=console, **options)[0]
    if write:
        raise BadInput("--write needs a scenario, whose `known` it writes")
    with _session(options, console or Console()) as session:
        candidates = _between(session.planner.kubernetes_versions(), from_, to)
        found = Bisection(bisection.search(candidates, partial(_by_command, session, exec)))
    found.troubles += session.runner.troubles
    return found


def bisect_each(
    scenarios: Sequence[Scenario],
    *,
    from_: str | None = None,
    to: str | None = None,
    write: bool = False,
    console: Console | None = None,
    **options: Unpack[OptionKeywords],
) -> list[Bisection]:
    """Searches for several scenarios side by side, so that they share their clusters."""
    console = console or Console()
    over_commits = any((bound or "").startswith("git:") for bound in (from_, to))
    if write and over_commits:
        raise BadInput("`known` is about releases, so --write does not go with commits")
    with _session(options, console) as session, console.attending(session):
        searches = [_Search(session, each, from_, to, over_commits=over_commits) for each in scenarios]
        while planned := [(search, name, case) for search in searches for name, case in search.next_cases().items()]:
            results = session.run(keep_rival_crds_apart([case for _, _, case in planned]))
            if console.was_interrupted:
                raise Cancelled
            for (search, name, _), result in zip(planned, results, strict=True):
                search.add(name, result)
    found = [search.conclusion() for search in searches]
    found[-1].troubles += session.runner.troubles
    for scenario, each in zip(scenarios, found, strict=True) if write else ():
        _write(scenario, each)
    return found


def _session(options: OptionKeywords, console: Console) -> Session:
    if options.get("build"):
        raise BadInput("bisect chooses the builds itself; limit them with --from and --to")
    return Session(Options.of(options), console.display)


class _Search:
    """The search for one scenario."""

    def __init__(
        self, session: Session, scenario: Scenario, first: str | None, last: str | None, *, over_commits: bool
    ) -> None:
        self._session = session
        self._scenario = scenario
        self._over_commits = over_commits
        self._found = Bisection({}, scenario=scenario.name)
        if over_commits:
            self._candidates = _commits(session, scenario, first, last)
        else:
            self._candidates = _between(session.planner.subject_versions(scenario), first, last)

    def next_cases(self) -> dict[str, Case]:
        """The cases of the next round, by version or commit. A build that cannot be made is stepped over."""
        planner, found = self._session.planner, self._found
        line_of = (lambda _: "one line") if self._over_commits else versions.minor
        cases: dict[str, Case] = {}
        while not cases and (wanted := bisection.next_round(self._candidates, found.outcomes, line_of)):
            for each in wanted:
                case = (planner.at_commit if self._over_commits else planner.at_version)(self._scenario, each)
                try:
                    self._session.runner.check_ahead([case])
                except BadInput as error:
                    found.unusable[each], found.outcomes[each] = str(error), None
                else:
                    cases[each] = case
        return cases

    def add(self, candidate: str, result: Result) -> None:
        self._found.outcomes[candidate] = result.observed
        self._found.results.append(result)

    def conclusion(self) -> Bisection:
        found = self._found
        found.outcomes = {each: found.outcomes[each] for each in self._candidates if each in found.outcomes}
        found.troubles += [each.reason for each in found.results if each.cause in ("cleanup", "internal")]
        if any(each.evidence == "stand-in" and each.observed for each in found.results):
            found.evidence = "stand-in"
        elif not self._over_commits:
            found.known = bisection.known(found.outcomes)
        return found


def _write(scenario: Scenario, found: Bisection) -> None:
    if not found.known:
        found.notes.append(f"No real release gave a verdict, so {scenario.path} is unchanged.")
        return
    try:
        dropped = rewriting.write_known(scenario, found.known, found.outcomes)
    except (BadInput, OSError) as error:
        found.troubles.append(f"`known` was not written: {error}")
    else:
        found.notes += [
            f"Wrote `known` into {scenario.path}.",
            *(f"Dropped {each}, which proved wrong." for each in dropped),
        ]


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
