"""One watch request, read in a thread."""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress

from kuberepro.base.errors import Inconclusive
from kuberepro.kube.api import Api, Object, Stream


class Watch:
    """Reports each change after `since` as (ADDED | MODIFIED | DELETED, object).

    It ends when the server ends it, with an error such as 410 Gone or without. The owner sees `alive` turn false, lists
    again and opens another.
    """

    def __init__(
        self,
        api: Api,
        path: str,
        since: str,
        on_change: Callable[[str, Object], None],
        query: Mapping[str, str] | None = None,
        on_end: Callable[[], None] = lambda: None,
    ) -> None:
        self.alive = True
        self.accepted = False  # the server has begun to answer
        self.expired = False  # the server no longer has the changes after `since`
        self._on_end = on_end
        self._stream: Stream | None = None
        query = {**(query or {}), "watch": "true", "resourceVersion": since}
        threading.Thread(target=self._follow, args=(api, path, query, on_change), daemon=True).start()

    def _follow(self, api: Api, path: str, query: dict[str, str], on_change: Callable[[str, Object], None]) -> None:
        with suppress(Inconclusive, ValueError):
            self._stream = api.stream("GET", path, query=query)
            if not self.alive:  # closed while connecting
                self._stream.close()
            self.accepted = self._stream.code == 200
            for line in self._stream.lines():
                event = json.loads(line)
                if event.get("type") not in ("ADDED", "MODIFIED", "DELETED"):
                    self.expired = event.get("object", event).get("code") == 410
                    break
                on_change(event["type"], event["object"])
        self.alive = False
        self._on_end()

    def close(self) -> None:
        self.alive = False
        if self._stream:
            self._stream.close()
