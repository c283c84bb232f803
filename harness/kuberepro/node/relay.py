"""Carries TCP connections from one network namespace into another."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from kuberepro.base.errors import Outage


class Relay:
    """Joins each connection that the listener accepts to one that `connect` makes."""

    def __init__(self, listener: socket.socket, connect: Callable[[], socket.socket]) -> None:
        self._listener = listener
        self._connect = connect
        self._open: set[socket.socket] = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        for each in (self._listener, *self._open.copy()):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)  # unlike closing, this wakes the thread that waits on it

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._join, args=(self._listener.accept()[0],), daemon=True).start()

    def _join(self, near: socket.socket) -> None:
        with near, suppress(OSError, Outage), self._connect() as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._open |= {near, far}
            answers = threading.Thread(target=_copy, args=(far, near), daemon=True)
            answers.start()
            _copy(near, far)
            answers.join()
            self._open -= {near, far}


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(2**18):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
