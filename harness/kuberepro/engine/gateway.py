"""How a case's tools reach a cluster that has other users and no audit log for us to read.

They get a kubeconfig for this loopback proxy, so their requests pass the same rules as our own steps, and the user's
credentials never reach them.
"""

import json
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.kube import kubeconfig, loopback
from kuberepro.kube.api import JSON, Api, ApiError, Response, Stream

_PASSED_ON = ("accept", "content-type", "user-agent", "if-none-match")
_PASSED_BACK = ("content-type", "content-encoding", "warning", "etag", "retry-after")


def open_gateway(
    stack: ExitStack, api: Api, folder: Path, on_answer: Callable[[str, str, bytes, int], None]
) -> kubeconfig.Access:
    """Starts the proxy. `on_answer` is told the method, the path, the body and the status code of each request."""
    streams: set[Stream] = set()
    client_for = cache(api.authorized_by)

    def handle(call: loopback.Call, secret: str) -> None:
        body, credential = call.body(), call.headers["Authorization"] or ""
        if not credential.startswith("Bearer "):
            return _refuse(call, 401, "a token is needed")
        # Any other token is a ServiceAccount's, for the server to judge.
        ours = secrets.compare_digest(credential.encode(), f"Bearer {secret}".encode())
        try:
            return forward(call, body, api if ours else client_for(credential))
        except (Inconclusive, BadInput) as error:
            code = error.code if isinstance(error, ApiError) else 0
            on_answer(call.command, call.path, body, code)
            return _refuse(call, code or 502, str(error))

    def forward(call: loopback.Call, body: bytes, upstream: Api) -> None:
        if call.headers["Upgrade"]:
            return call.splice(upstream.tunnel(call.command, call.path, call.headers_except("host", "authorization")))
        headers = {name.title(): call.headers.get_all(name, []) for name in call.headers if _is_passed_on(name)}
        if call.command == "GET" and ("/secrets" not in call.path or "watch=" in call.path):
            stream = upstream.stream("GET", call.path, headers=headers)
            on_answer("GET", call.path, body, stream.code)
            return _relay(call, stream, streams)
        # Our client reads the answer, so it must not be protobuf.
        headers |= {"Accept": [JSON]} if "protobuf" in call.headers.get("Accept", "protobuf") else {}
        response = upstream.request(call.command, call.path, body or None, headers=headers, timeout=120)
        if not response.code:
            raise ApiError(f"{call.command} {call.path}", response)
        on_answer(call.command, call.path, body, response.code)
        notices = [("Warning", f"299 - {json.dumps(warning)}") for warning in response.warnings]
        notices += [("Retry-After", response.retry_after)] if response.retry_after else []
        return call.answer(response.code, response.body, [("Content-Type", JSON), *notices])

    @stack.callback
    def end_streams() -> None:
        for stream in streams.copy():
            stream.close()

    listener = stack.enter_context(loopback.serve(folder, handle))
    return kubeconfig.access_to(listener.url, listener.ca, {"token": listener.secret})


def _is_passed_on(header: str) -> bool:
    return header.lower() in _PASSED_ON or header.lower().startswith("impersonate-")


def _relay(call: loopback.Call, stream: Stream, streams: set[Stream]) -> None:
    streams.add(stream)
    try:
        headers = [(name, value) for name, value in stream.headers.items() if name.lower() in _PASSED_BACK]
        call.begin(stream.code, [*headers, ("Connection", "close")])
        for chunk in stream.chunks():
            call.wfile.write(chunk)
    finally:
        streams.discard(stream)


def _refuse(call: loopback.Call, code: int, message: str) -> None:
    call.answer(code, Response.refusal(code, message).body)
