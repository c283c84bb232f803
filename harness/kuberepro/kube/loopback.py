"""A small HTTP server on loopback, for the things that call us."""

import secrets
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from kuberepro.base import sockets
from kuberepro.kube.certificates import Authority


class Call(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        parts = []
        while size := int(self.rfile.readline(), 16):
            parts.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(parts)

    def answer(self, code: int, body: bytes, headers: list[tuple[str, str]] | None = None) -> None:
        self.begin(code, [*(headers or [("Content-Type", "application/json")]), ("Content-Length", str(len(body)))])
        if self.command != "HEAD":
            self.wfile.write(body)

    def begin(self, code: int, headers: list[tuple[str, str]]) -> None:
        self.send_response_only(code)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()

    def splice(self, server: socket.socket) -> None:
        """Joins the caller to the server for the rest of the connection."""
        self.close_connection = True
        sockets.splice(self.connection, server)

    def has_hung_up(self) -> bool:
        """Whether the caller has closed the connection. While it waits for an answer, it sends nothing else."""
        return sockets.is_readable(self.connection)

    def headers_except(self, *names: str) -> dict[str, list[str]]:
        """The request's headers, without those that are named in lower case."""
        return {name.title(): self.headers.get_all(name, []) for name in self.headers if name.lower() not in names}

    def log_message(self, *_: Any) -> None:
        pass


@dataclass(frozen=True)
class Listener:
    url: str
    ca: str
    secret: str  # for the handler to demand

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])


@contextmanager
def serve(
    folder: Path, handle: Callable[[Call, str], None], *, tls: bool = True, listener: socket.socket | None = None
) -> Iterator[Listener]:
    """`handle` is given each call and the listener's secret. `listener` is a socket of another network to serve on."""
    authority, secret = Authority(), secrets.token_hex(24)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority.issue("kuberepro").save(folder / f"listener-{secrets.token_hex(4)}"))

    class Handler(Call):
        def handle(self) -> None:
            with suppress(OSError):  # the caller went away
                super().handle()

        def do_GET(self) -> None:
            handle(self, secret)

        do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = do_CONNECT = do_GET

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler, bind_and_activate=not listener) as server:
        if listener:
            server.socket.close()
            server.socket = listener
        host, port = server.socket.getsockname()
        if tls:
            server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Listener(f"{'https' if tls else 'http'}://{host}:{port}", authority.certificate, secret)
        finally:
            server.shutdown()
