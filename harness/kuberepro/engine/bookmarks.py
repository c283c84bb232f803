"""What `since`, `ever` and `always` look back on: where each log stood, and every state of an object, since a step."""

import math
import threading
import time
from collections.abc import Iterable

from kuberepro.engine import checks
from kuberepro.engine.client import Client
from kuberepro.engine.logs import Logs
from kuberepro.engine.readers import Reader, Reading, Selection
from kuberepro.engine.variables import Variables
from kuberepro.scenario.check import Check


class Recording:
    """Every state of some objects, from its creation on."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.states: list[Reading] = []
        self._missed_the_start = False
        self.update()

    @property
    def complete(self) -> bool:
        return self.reader.covered and not self._missed_the_start

    def update(self) -> None:
        reader = self.reader
        reader.watch()
        reader.refresh()
        if not self.states:
            # A kind that is not served yet has no objects. Those that it has when first read have an unknown past.
            self._missed_the_start |= reader.reading.blind or bool(reader.previous.error and reader.reading.items)
        if not reader.watched:
            reader.watch()
            reader.read_again()
        self.states += reader.states_until(math.inf)


class Bookmarks:
    def __init__(
        self,
        wanted: Iterable[Check],
        client: Client,
        variables: Variables,
        logs: Logs,
        wake: threading.Event,
    ) -> None:
        self._wanted = [check for check in wanted if check.looks_back_to]
        self._client = client
        self._variables = variables
        self.logs = logs
        self.times: dict[str, float] = {}  # when the steps began that checks of requests look back to
        self._wake = wake
        self._recordings: dict[tuple[str, Selection], Recording] = {}

    def step_begins(self, step_id: str | None) -> None:
        for recording in self._recordings.values():
            if not recording.reader.watched:  # its kind may be served by now
                recording.update()
        for check in self._wanted:
            if not step_id or check.looks_back_to != step_id:
                continue
            if check.requests:
                self.times[step_id] = time.time()
                continue
            if check.log:
                self.logs.mark(check.log, step_id)
                continue
            selection = checks.selection_of(check, self._variables)
            if (step_id, selection) not in self._recordings:
                self._recordings[step_id, selection] = Recording(Reader(self._client, selection, self._wake))

    def recording(self, step_id: str, selection: Selection) -> Recording | None:
        return self._recordings.get((step_id, selection))

    def close(self) -> None:
        for recording in self._recordings.values():
            recording.reader.close()
