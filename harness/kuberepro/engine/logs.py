"""The logs that an attempt can read, and where each stood when a step began."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from kuberepro.base.errors import Inconclusive


class Logs:
    def __init__(self, of_cluster: Mapping[str, Callable[[], str]]) -> None:
        self._readers = {name: [read] for name, read in of_cluster.items()}
        self._earlier: dict[tuple[str, str], list[str]] = {}  # by step and name

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def add(self, name: str, *parts: Callable[[], str]) -> None:
        """Adds a log, which may be joined from several that each only grow."""
        self._readers[name] = list(parts)

    def mark(self, name: str, step_id: str) -> None:
        """Remembers the log as it is when this step begins. If it cannot be read, a later `read` says so."""
        with suppress(KeyError, Inconclusive, OSError):
            self._earlier[step_id, name] = [read() for read in self._readers[name]]

    def read(self, name: str, since: str | None = None) -> str:
        """The log, or what it has gained since the step began. Raises Inconclusive if that cannot be told."""
        if name not in self._readers:
            raise Inconclusive("this build or backend gives none")
        parts = [read() for read in self._readers[name]]
        if not since:
            return "".join(parts)
        if (since, name) not in self._earlier:
            raise Inconclusive(f"it could not be read when step '{since}' began")
        return "".join(now.removeprefix(then) for now, then in zip(parts, self._earlier[since, name], strict=True))
