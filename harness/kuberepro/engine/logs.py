"""The logs that an attempt can read, and where each stood when a step began."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from kuberepro.base.errors import Inconclusive


class Logs:
    def __init__(self, of_cluster: Mapping[str, Callable[[], str]]) -> None:
        self._readers = dict(of_cluster)
        self._earlier: dict[tuple[str, str], str] = {}  # by step and name

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def add(self, name: str, read: Callable[[], str]) -> None:
        self._readers[name] = read

    def mark(self, name: str, step_id: str) -> None:
        """Remembers the log as it is when this step begins. If it cannot be read, a later `read` says so."""
        with suppress(Inconclusive, OSError):
            self._earlier[step_id, name] = self.read(name)

    def read(self, name: str, since: str | None = None) -> str:
        """The log, or what it has gained since the step began. Raises Inconclusive if that cannot be told."""
        if name not in self._readers:
            raise Inconclusive("this build or backend gives none")
        if since and (since, name) not in self._earlier:
            raise Inconclusive(f"it could not be read when step '{since}' began")
        return self._readers[name]().removeprefix(self._earlier.get((since or "", name), ""))
