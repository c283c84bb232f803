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
    while wanted := sorted(set(_next_round(candidates, found, line_of)) - set(found), key=candidates.index):
        found |= measure(wanted)
    return {version: found[version] for version in candidates if version in found}


def _next_round(candidates: Sequence[str], found: Outcomes, line_of: Callable[[str], str]) -> Iterator[str]:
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


def known(candidates: Sequence[str], found: Outcomes) -> dict[str, list[str]]:
    """Each measured version, and a range where the search passed over patches between two that agree."""
    claims: dict[str, list[str]] = {}
    for version, outcome in found.items():
        if outcome:
            claims.setdefault(outcome, []).append(version)
    for (low, was), (high, now) in itertools.pairwise(found.items()):
        if was and was == now and candidates.index(high) - candidates.index(low) > 1:
            claims[was].append(f">{low},<{high}")
    return claims
