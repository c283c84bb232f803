"""Where an outcome changes along a list of versions or commits.

A plain binary search assumes one change, but fixes are cherry-picked and get lost. So both ends of every minor line are
tried, and only the gaps whose ends differ are halved.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kuberepro.base import versions

Outcomes = dict[str, str | None]  # by version; None where it gave no verdict


@dataclass(frozen=True)
class Transition:
    before: str
    after: str
    was: str
    now: str
    stepped_over: list[str]


def search(
    candidates: Sequence[str], measure: Callable[[list[str]], Outcomes], line_of: Callable[[str], str] = versions.minor
) -> Outcomes:
    """The outcomes of the candidates that were tried, of which the ends of each line always are.

    `measure` is given each round's candidates together, so that it can run them side by side.
    """
    found: Outcomes = {}
    while wanted := next_round(candidates, found, line_of):
        found |= measure(wanted)
    return {version: found[version] for version in candidates if version in found}


def next_round(candidates: Sequence[str], found: Outcomes, line_of: Callable[[str], str] = versions.minor) -> list[str]:
    """The candidates to try next, given what has been found so far. None are left when the search is over."""
    return sorted(set(_of_interest(candidates, found, line_of)) - set(found), key=candidates.index)


def _of_interest(candidates: Sequence[str], found: Outcomes, line_of: Callable[[str], str]) -> Iterator[str]:
    usable = [version for version in candidates if found.get(version, "untried")]
    for _, group in itertools.groupby(usable, line_of):
        line = list(group)
        yield from (line[0], line[-1])
    measured = [index for index, version in enumerate(usable) if version in found]
    for low, high in itertools.pairwise(measured):
        if found[usable[low]] != found[usable[high]]:
            yield usable[(low + high) // 2]


def changes(found: Outcomes) -> list[Transition]:
    order = list(found)
    measured = [(version, outcome) for version, outcome in found.items() if outcome]
    return [
        Transition(before, after, was, now, order[order.index(before) + 1 : order.index(after)])
        for (before, was), (after, now) in itertools.pairwise(measured)
        if was != now
    ]


def known(found: Outcomes) -> dict[str, list[str]]:
    """What the measurements say, as ranges where those are honest. `found` has the oldest version first.

    A fix may be cherry-picked into any line at any patch, so no range goes from one minor line into the next. Within a
    line, two patches that agree stand for those between them, and a line keeps a fix once it has it. So do all lines
    after one that began with the fix.
    """
    measured = [(version, outcome) for version, outcome in found.items() if outcome]
    runs = [list(run) for _, run in itertools.groupby(measured, lambda pair: (versions.minor(pair[0]), pair[1]))]
    claims: dict[str, list[str]] = {}
    was_buggy = False
    for index, run in enumerate(runs):
        (first, outcome), (last, _) = run[0], run[-1]
        later = [pair for each in runs[index + 1 :] for pair in each]
        is_fix = was_buggy and outcome == "fixed"
        stays = is_fix and all(each == "fixed" for _, each in later)
        was_buggy |= outcome != "fixed"
        if stays and (not later or versions.parse(first)[2:] == (0,)):
            claims.setdefault(outcome, []).append(f">={first}")
            break
        if is_fix and not any(versions.minor(version) == versions.minor(last) for version, _ in later):
            claim = f">={first},<={versions.minor(last)}"
        else:
            claim = first if first == last else f">={first},<={last}"
        claims.setdefault(outcome, []).append(claim)
    return claims
