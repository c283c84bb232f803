"""What checks read from the cluster: a fresh list on each pass, and a watch for what happens in between."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from kuberepro.base.waiting import until
from kuberepro.engine.sandbox import Sandbox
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


def _revision(metadata: Object) -> int:
    text = str(metadata.get("resourceVersion", ""))
    return int(text) if text.isdecimal() else 0


class Source:
    """One object is read as a list with a name selector: only then does "none" differ from "no such kind"."""

    def __init__(self, sandbox: Sandbox, get: str, namespace: str, labels: str) -> None:
        self.reading = Reading([], "not read yet")
        self._before = self.reading
        self._sandbox = sandbox
        self._label = get
        self._kind, _, name = get.partition("/")
        self._namespace = namespace
        escaped = name.replace("\\", "\\\\").replace(",", "\\,").replace("=", "\\=")
        selectors = {"fieldSelector": name and f"metadata.name={escaped}", "labelSelector": labels}
        self._query = {key: value for key, value in selectors.items() if value}
        self._resource: Resource | None = None
        self._watch: Watch | None = None
        self._reported = self.reading  # the last state that the watch told of
        self._between: deque[Reading] = deque()
        self.reliable = True  # no watch has ended by itself, or been refused

    @property
    def watched(self) -> bool:
        return bool(self._watch and self._watch.alive)

    @property
    def steady(self) -> bool:
        """The last two reads agree."""
        return (self._before.items, self._before.error) == (self.reading.items, self.reading.error)

    def refresh(self) -> None:
        """Afterwards, the watch has reported every state up to this read."""
        self._before, self.reading = self.reading, self._read()
        if not until(self._caught_up, _WATCH_LAG, pause=0.002):
            self.close()

    def _caught_up(self) -> bool:
        reported, read = self._reported, self.reading
        return not self.watched or reported.revision >= read.revision or reported.versions == read.versions

    def _read(self) -> Reading:
        sandbox = self._sandbox
        try:
            self._resource = resource = sandbox.resource(self._kind)
        except (UnknownKind, ApiError) as error:
            return Reading([], str(error), blind=isinstance(error, ApiError) or bool(sandbox.site.discovery.down))
        response = sandbox.api.read(resource.path(self._namespace), query=self._query, timeout=10)
        if response.code == 404:
            sandbox.site.discovery.forget(resource.group)
        if not response.ok or "items" not in response.object:
            return Reading([], str(response), blind=response.code not in (400, 404, 405))
        # Items of built-in kinds come without these two.
        typed = {"apiVersion": resource.api_version, "kind": resource.kind}
        items = [typed | item for item in response.object["items"] or [] if sandbox.sees(item)]
        sandbox.last_read[self._label] = items
        # Nothing is absent from a namespace that is not there: its name is more likely misspelt.
        if not items and self._namespace != sandbox.namespace:
            namespace = sandbox.api.read(f"/api/v1/namespaces/{quote(self._namespace, safe='')}")
            if not namespace.ok:
                return Reading([], f"cannot see a namespace {self._namespace}", blind=namespace.code != 404)
        return Reading(items, revision=_revision(response.object.get("metadata", {})))

    def watch(self) -> None:
        """From the last read on. A watch that has ended, as with 410 Gone, is opened again."""
        if self.watched or not self._resource or not self.reading.revision:
            return
        sandbox, state = self._sandbox, {item["metadata"]["name"]: item for item in self.reading.items}

        def on_change(change: str, item: Object) -> None:
            if not sandbox.sees(item):
                return
            sandbox.ledger.redactor.learn(item if item.get("kind") == "Secret" else None)
            state[item["metadata"]["name"]] = item
            if change == "DELETED":
                del state[item["metadata"]["name"]]
            items = [state[name] for name in sorted(state)]
            self._report(Reading(items, revision=_revision(item["metadata"]), from_watch=True))
            sandbox.wake.set()

        def on_end() -> None:
            if self.reliable:  # only once, or a server that refuses watches would keep us spinning
                self.reliable = False
                sandbox.wake.set()

        self._report(self.reading)
        path = self._resource.path(self._namespace)
        self._watch = Watch(sandbox.api, path, str(self.reading.revision), on_change, self._query, on_end)

    def _report(self, reading: Reading) -> None:
        self._between.append(reading)
        self._reported = reading

    def states_until(self, revision: float) -> Iterator[Reading]:
        """Those that the watch has reported since the last call. Later ones are held back, but for one pass only."""
        while self._between and self._between[0].revision <= max(revision, self._before.revision):
            yield self._between.popleft()
        if self._between:
            self._sandbox.wake.set()

    def close(self) -> None:
        if self._watch:
            self._watch.close()
