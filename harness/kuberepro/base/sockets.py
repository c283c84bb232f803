"""Plain TCP on loopback."""

import select
import socket


def free_port() -> int:
    """A loopback port that nothing uses at this moment."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def is_readable(connection: socket.socket) -> bool:
    """Whether data has arrived, or the other side has closed."""
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    return bool(poller.poll(0))


def splice(client: socket.socket, server: socket.socket) -> None:
    """Copies bytes both ways until either side closes, and then closes the server's socket."""
    other_side = {client: server, server: client}
    with server:
        server.settimeout(None)
        poller = select.poll()  # select() fails on descriptors above 1023
        by_descriptor = {side.fileno(): side for side in other_side}
        for descriptor in by_descriptor:
            poller.register(descriptor, select.POLLIN)
        while True:
            for descriptor, _ in poller.poll():
                side = by_descriptor[descriptor]
                if not (chunk := side.recv(2**16)):  # more than a TLS record, so that none stays in a buffer
                    return
                other_side[side].sendall(chunk)
