"""What checks read from the cluster: a fresh list on each pass, and a watch for what happens in between."""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from kuberepro.base.errors import Outage
from kuberepro.base.waiting import until
from kuberepro.engine.client import Client
from kuberepro.kube.api import ApiError, Object
from kuberepro.kube.discovery import Resource, UnknownKind
from kuberepro.kube.watch import Watch

_WATCH_LAG = 2  # seconds; a sound watch is milliseconds behind a list


@dataclass(frozen=True)
class Reading:
    items: list[Object]
    error: str = ""  # with an error, nothing is known: not even that there are no items
    revision: int = 0
    blind: bool = False  # the error hides what is there, unlike "no such kind"
    from_watch: bool = False

    @property
    def versions(self) -> set[tuple[str, int]]:
        return {(item["metadata"]["name"], _revision(item["metadata"])) for item in self.items}


@dataclass(frozen=True)
class Selection:
    """What a check's `get`, `namespace` and `labels` come to."""

    get: str
    namespace: str
    labels: str


def _revision(metadata: Object) -> int:
    text = str(metadata.get("resourceVersion", ""))
    return int(text) if text.isdecimal() else 0


class Reader:
    """One object is read as a list with a name selector: only then does "none" differ from "no such kind"."""

    def __init__(self, client: Client, selection: Selection, wake: threading.Event) -> None:
        self.selection = selection
        self.reading = self.previous = Reading([])
        self.reliable = True  # no watch has ended by itself, or been refused
        self.lost_states = False  # a watch ended and could not be resumed, so some states will never be known
        self._client = client
        self._wake = wake
        self._kind, _, name = selection.get.partition("/")
        escaped = name.replace("\\", "\\\\").replace(",", "\\,").replace("=", "\\=")
        selectors = {"fieldSelector": name and f"metadata.name={escaped}", "labelSelector": selection.labels}
        self._query = {key: value for key, value in selectors.items() if value}
        self._resource: Resource | None = None
        self._watch: Watch | None = None
        self._has_caught_up = False  # a watch has worked at some time
        self._reported = self.reading  # the last state that the watch told of
        self._between: deque[Reading] = deque()

    @property
    def watched(self) -> bool:
        return bool(self._watch and self._watch.alive)

    @property
    def covered(self) -> bool:
        """Whether every state since the previous read is known. Kinds with no revisions have no states to report."""
        if self.lost_states or self.reading.blind:
            return False
        return self.watched or not (self.previous.revision or self.previous.blind)

    @property
    def changed(self) -> bool:
        return (self.previous.items, self.previous.error) != (self.reading.items, self.reading.error)

    def refresh(self) -> None:
        """Reads it, and keeps the last reading as `previous`."""
        self.previous = self.reading
        self.read_again()

    def read_again(self) -> None:
        """Replaces the last reading. Afterwards, the watch has reported every state up to it, or is closed."""
        self.reading = self._read()
        if not until(self._caught_up, _WATCH_LAG, pause=0.002):
            self.close()
        self._has_caught_up |= self.watched

    def _caught_up(self) -> bool:
        if not self._watch or not self._watch.alive:
            return True
        reported, read = self._reported, self.reading
        return self._watch.accepted and (reported.revision >= read.revision or reported.versions == read.versions)

    def _read(self) -> Reading:
        client, namespace = self._client, self.selection.namespace
        try:
            self._resource = resource = client.resource(self._kind)
        except (UnknownKind, ApiError) as error:
            return Reading([], str(error), blind=isinstance(error, Outage))
        response = client.list_for_check(resource.path(namespace), self._query)
        if response.code == 404:
            client.discovery.forget(resource.group)
        if not response.ok or "items" not in response.object:
            return Reading([], str(response), blind=response.code not in (400, 404, 405))
        # Items of built-in kinds come without these two.
        typed = {"apiVersion": resource.api_version, "kind": resource.kind}
        items = [typed | item for item in response.object["items"] or [] if client.sees(item)]
        revision = _revision(response.object.get("metadata", {}))
        # Nothing is absent from a namespace that is not there: its name is more likely misspelt.
        if not items and namespace != client.namespace:
            found = client.unchecked_api.read(f"/api/v1/namespaces/{quote(namespace, safe='')}")
            if not found.ok:
                return Reading([], f"cannot see a namespace {namespace}", revision, blind=found.code != 404)
        return Reading(items, revision=revision)

    def watch(self) -> None:
        """Opens a watch if there is none. One that has ended goes on from the last state that it reported."""
        if self.watched or not self._resource or not self.reading.revision:
            return
        expired = bool(self._watch and self._watch.expired)
        self.lost_states |= expired and self._has_caught_up
        if expired or not self._watch:
            self._report(self.reading)
        client, state = self._client, {item["metadata"]["name"]: item for item in self._reported.items}

        def on_change(change: str, item: Object) -> None:
            if not client.sees(item):
                return
            client.redactor.learn(item if item.get("kind") == "Secret" else None)
            state[item["metadata"]["name"]] = item
            if change == "DELETED":
                del state[item["metadata"]["name"]]
            items = [state[name] for name in sorted(state)]
            self._report(Reading(items, revision=_revision(item["metadata"]), from_watch=True))
            self._wake.set()

        def on_end() -> None:
            if self.reliable:  # only once, or a server that refuses watches would keep us spinning
                self.reliable = False
                self._wake.set()

        path, since = self._resource.path(self.selection.namespace), str(self._reported.revision)
        self._watch = Watch(client.unchecked_api, path, since, on_change, self._query, on_end)

    def _report(self, reading: Reading) -> None:
        self._between.append(reading)
        self._reported = reading

    def states_until(self, revision: float) -> Iterator[Reading]:
        """Those that the watch has reported since the last call. Later ones are held back, but for one pass only."""
        while self._between and self._between[0].revision <= max(revision, self.previous.revision):
            yield self._between.popleft()
        if self._between:
            self._wake.set()

    def close(self) -> None:
        if self._watch:
            self._watch.close()
