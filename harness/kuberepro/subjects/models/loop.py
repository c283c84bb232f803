"""Runs a model in a thread, on each change in one namespace."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from kuberepro.base.errors import Inconclusive
from kuberepro.kube.api import Api, ApiError, Object
from kuberepro.kube.discovery import Resource
from kuberepro.kube.watch import Watch

_RESYNC_SECONDS = 1


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Reconciler(ABC):
    watches: Sequence[Resource]

    def __init__(self, api: Api, namespace: str, mode: str = "") -> None:
        self.api = api
        self.namespace = namespace
        self.mode = mode
        self.log: list[str] = []
        self.next_look: float | None = None  # seconds, if it wants another pass before the next change

    @abstractmethod
    def reconcile(self) -> None:
        """One pass over the namespace. An ApiError, such as a lost write conflict, earns another."""

    def all(self, resource: Resource) -> list[Object]:
        return list(self.api.call("GET", resource.path(self.namespace))["items"] or [])

    def get(self, resource: Resource, name: str, namespace: str | None = None) -> Object | None:
        return self.api.get(resource.path(namespace or self.namespace, name))

    def set_status(self, resource: Resource, stored: Object, status: Object) -> Object:
        """Writes only what differs, and only over the revision that was read."""
        if status == stored.get("status"):
            return stored
        path = resource.path(self.namespace, stored["metadata"]["name"], "status")
        return self.api.call("PUT", path, stored | {"status": status})


class Loop:
    def __init__(self, model: Reconciler) -> None:
        self._model = model
        self._changed = threading.Event()
        self._stopped = False
        self._crash: Exception | None = None
        self._watches: dict[Resource, Watch] = {}
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self._changed.set()
        self._thread.join()
        for watch in self._watches.values():
            watch.close()

    def fault(self) -> None:
        """Raises the model's exception, if it had one. That is a bug of ours."""
        if self._crash:
            raise self._crash

    def _run(self) -> None:
        model = self._model
        while not self._stopped:
            self._changed.clear()
            model.next_look = None
            try:
                self._watch()
                model.reconcile()
            except Inconclusive as error:
                model.log.append(str(error))
                model.next_look = 0.01 if isinstance(error, ApiError) and error.code == 409 else 0.2
            except Exception as error:
                self._crash = error
                return
            self._changed.wait(model.next_look or _RESYNC_SECONDS)

    def _watch(self) -> None:
        api, namespace = self._model.api, self._model.namespace
        for resource in self._model.watches:
            if resource not in self._watches or not self._watches[resource].alive:
                since = api.call("GET", resource.path(namespace), query={"limit": "1"})["metadata"]["resourceVersion"]
                self._watches[resource] = Watch(api, resource.path(namespace), since, lambda *_: self._changed.set())
