"""Lets a local API server call a webhook behind a Service, although no pod runs and the Service leads nowhere.

The API server honours HTTPS_PROXY, so it asks this proxy for NAME.NAMESPACE.svc, and checks the certificate as it would
in a cluster. The routes are in a file, because a warm cluster's proxy is in another process than its cases.
"""

import base64
import json
import secrets
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path

from kuberepro.base.files import write_whole
from kuberepro.kube import loopback

_FILE = "routes.json"


def start(stack: ExitStack, folder: Path) -> str:
    """Starts the proxy, and gives its URL with the credentials in it."""
    set_route(folder, [], 0)

    def handle(call: loopback.Call, secret: str) -> None:
        wanted = b"Basic " + base64.b64encode(f"kuberepro:{secret}".encode())
        if not secrets.compare_digest((call.headers["Proxy-Authorization"] or "").encode(), wanted):
            return call.answer(407, b"")
        route, host = json.loads((folder / _FILE).read_bytes()), call.path.rpartition(":")[0]
        if call.command != "CONNECT" or not any(fnmatch(host, pattern) for pattern in route["hosts"]):
            return call.answer(502, b"")
        try:
            server = socket.create_connection(("127.0.0.1", route["port"]))
        except OSError:
            return call.answer(502, b"")
        call.begin(200, [])
        return call.splice(server)

    listener = stack.enter_context(loopback.serve(folder, handle, tls=False))
    return listener.url.replace("://", f"://kuberepro:{listener.secret}@")


def set_route(folder: Path, hosts: Sequence[str], port: int) -> None:
    """Sends connections for the hosts, which may be globs, to a port on loopback."""
    write_whole(folder / _FILE, json.dumps({"hosts": list(hosts), "port": port}))
