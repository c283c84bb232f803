"""The logs that an attempt can read, and where each stood when a step began."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from kuberepro.base.errors import Inconclusive

Parts = Mapping[object, str]  # texts that each only grow


class Logs:
    def __init__(self, of_cluster: Mapping[str, Sequence[Callable[[], str]]]) -> None:
        self._readers: dict[str, Callable[[], Parts]] = {}
        self._earlier: dict[tuple[str, str], Parts] = {}  # by step and name
        for name, parts in of_cluster.items():
            self.add(name, *parts)

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def add(self, name: str, *parts: Callable[[], str]) -> None:
        """Adds a log, which may be joined from several."""
        self._readers[name] = lambda: {number: read() for number, read in enumerate(parts)}

    def add_changing(self, name: str, read: Callable[[], Parts]) -> None:
        """Adds a log whose parts come and go, as containers do."""
        self._readers[name] = read

    def mark(self, name: str, step_id: str) -> None:
        """Remembers the log as it is when this step begins. If it cannot be read, a later `read` says so."""
        with suppress(KeyError, Inconclusive, OSError):
            self._earlier[step_id, name] = self._readers[name]()

    def read(self, name: str, since: str | None = None) -> str:
        """The log, or what it has gained since the step began. Raises Inconclusive if that cannot be told."""
        if name not in self._readers:
            raise Inconclusive("this build or backend gives none")
        if not (parts := self._readers[name]()):
            raise Inconclusive("there is no such pod, or no container of it has started")
        if since and (since, name) not in self._earlier:
            raise Inconclusive(f"it could not be read when step '{since}' began")
        earlier = self._earlier[since, name] if since else {}
        return "".join(text.removeprefix(earlier.get(key, "")) for key, text in parts.items())
