"""The ways in which threads wait for one another: a limited number of slots, names to hold, and work done once."""

import heapq
import itertools
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from kuberepro.base.waiting import check_cancelled

T = TypeVar("T")


def awaited(future: Future[T]) -> T:
    """The future's result. It waits in short turns, as a signal that another thread receives does not wake this one."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


class Slots:
    """Lets a limited number of threads in at a time. Of those that wait, the highest priority goes first."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._changed = threading.Condition()
        self._queue: list[tuple[float, int]] = []
        self._arrivals = itertools.count()

    @contextmanager
    def hold(self, priority: float = 0) -> Iterator[None]:
        """A cancelled run needs no waking here: those who hold a slot end, and pass it on."""
        with self._changed:
            ticket = -priority, next(self._arrivals)
            heapq.heappush(self._queue, ticket)
            self._changed.wait_for(lambda: self._free and self._queue[0] == ticket)
            heapq.heappop(self._queue)
            self._free -= 1
            self._changed.notify_all()
        try:
            check_cancelled()
            yield
        finally:
            with self._changed:
                self._free += 1
                self._changed.notify_all()


class Turns:
    """Lets threads take turns with names. All the names are taken at once, so two threads cannot deadlock."""

    def __init__(self) -> None:
        self._taken: set[Hashable] = set()
        self._changed = threading.Condition()

    @contextmanager
    def hold(self, names: set[Hashable]) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: names.isdisjoint(self._taken))
            self._taken |= names
        try:
            check_cancelled()
            yield
        finally:
            with self._changed:
                self._taken -= names
                self._changed.notify_all()


class Once:
    """Does a piece of work once for each key. The first thread to ask does it, and all get its value or its error."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._results: dict[Hashable, Future[Any]] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            is_first = key not in self._results
            future: Future[T] = self._results.setdefault(key, Future())
        if is_first:
            try:
                future.set_result(make())
            except BaseException as error:
                future.set_exception(error)
        return future.result()
