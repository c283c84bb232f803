"""What happened between two passes: the reports of several watches, joined in the order of their revisions.

The API promises an order only within one resource, but one etcd gives all its resources the same counter. Where two
are stored apart, as Events may be, their states are still all seen, and only their order is a guess.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kuberepro.engine.sources import Reading, Source

State = Mapping[Source, Reading]  # it lacks a source whose state at that moment is not known


@dataclass(frozen=True)
class Glimpse:
    revision: int
    changed: Collection[Source]
    state: State


class History:
    def __init__(self) -> None:
        self._state: State = {}

    def catch_up(self, sources: Collection[Source]) -> list[Glimpse]:
        """Each moment since the last call, as far as all the sources, just refreshed, are known."""
        known = min(filter(None, (each.reading.revision for each in sources if each.watched)), default=math.inf)
        changes: dict[int, dict[Source, Reading]] = defaultdict(dict)
        for source in sources:
            for reading in source.states_until(known):
                changes[reading.revision][source] = reading
        glimpses = []
        for revision in sorted(changes):
            self._state = {**self._state, **changes[revision]}
            glimpses.append(Glimpse(revision, changes[revision].keys(), self._state))
        self._state = {source: reading for source, reading in self._state.items() if source.watched}
        return glimpses
