"""What happened between two passes: the reports of several watches, joined in the order of their revisions.

The API promises an order only within one resource, but one etcd gives all its rereaders the same counter. Where two
are stored apart, as Events may be, their states are still all seen, and only their order is a guess.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kuberepro.engine.readers import Reader, Reading

State = Mapping[Reader, Reading]  # it lacks a reader whose state at that moment is not known


@dataclass(frozen=True)
class Glimpse:
    revision: int
    changed: Collection[Reader]
    state: State


class Timeline:
    def __init__(self) -> None:
        self._state: State = {}

    def catch_up(self, readers: Collection[Reader]) -> list[Glimpse]:
        """Each moment since the last call, as far as all the readers, just refreshed, are known."""
        known = min(filter(None, (each.reading.revision for each in readers if each.watched)), default=math.inf)
        changes: dict[int, dict[Reader, Reading]] = defaultdict(dict)
        for reader in readers:
            for reading in reader.states_until(known):
                changes[reading.revision][reader] = reading
        glimpses = []
        for revision in sorted(changes):
            self._state = {**self._state, **changes[revision]}
            glimpses.append(Glimpse(revision, changes[revision].keys(), self._state))
        self._state = {reader: reading for reader, reading in self._state.items() if reader.watched}
        return glimpses
