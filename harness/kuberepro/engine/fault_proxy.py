"""The proxy between the subject and the server, for a case that has faults. It passes bodies on byte for byte."""

import json
import secrets
import tempfile
import time
from contextlib import ExitStack
from http import HTTPStatus
from pathlib import Path

from kuberepro.base.errors import Inconclusive
from kuberepro.engine.faults import ActiveFault, Faults
from kuberepro.engine.traffic import RequestLog
from kuberepro.kube import kubeconfig, loopback
from kuberepro.kube.api import JSON, Api, Response, Stream
from kuberepro.kube.api_request import ApiRequest

_HOP_BY_HOP = ("connection", "keep-alive", "transfer-encoding", "content-length", "host")
# Where the server's reason is not the status code's usual name.
_REASONS = {410: "Expired", 422: "Invalid", 500: "InternalError", 504: "Timeout"}


def open_proxy(
    stack: ExitStack, upstream: kubeconfig.Access, folder: Path, faults: Faults, log: RequestLog
) -> kubeconfig.Access:
    """Starts the proxy, and gives the access through it that has the same rights as `upstream`."""
    proxy = _Proxy(upstream, Path(tempfile.mkdtemp(dir=folder)), faults, log)
    stack.callback(proxy.close)
    listener = stack.enter_context(loopback.serve(folder, proxy.handle))
    return kubeconfig.access_to(listener.url, listener.ca, {"token": upstream["user"].get("token", listener.secret)})


class _Proxy:
    def __init__(self, upstream: kubeconfig.Access, folder: Path, faults: Faults, log: RequestLog) -> None:
        self._by_token = Api(kubeconfig.without_credentials(upstream))
        self._by_certificate = None if "token" in upstream["user"] else Api(kubeconfig.direct(upstream, folder))
        self._faults = faults
        self._log = log
        self._streams: set[Stream] = set()

    def close(self) -> None:
        self._faults.close()
        for stream in self._streams.copy():
            stream.close()
        for api in filter(None, (self._by_token, self._by_certificate)):
            api.close()

    def handle(self, call: loopback.Call, secret: str) -> None:
        body, credential, received = call.body(), call.headers["Authorization"] or "", time.time()
        if not credential.startswith("Bearer "):
            return call.answer(401, Response.refusal(401, "a token is needed").body)
        request = ApiRequest.of(call.command, call.path, body)
        if request and (code := self._faults.before_sending(request)):
            self._log.add(request, code, received, injected=True)
            return _answer_with_error(call, request, code)
        if self._faults.closed:
            return _hang_up(call)
        # Our own token stands for the client certificate. Any other is for the server to judge.
        api, dropped = self._by_token, []
        if self._by_certificate and secrets.compare_digest(credential.encode(), f"Bearer {secret}".encode()):
            api, dropped = self._by_certificate, ["authorization"]
        try:
            if call.headers["Upgrade"]:
                server = api.tunnel(call.command, call.path, call.headers_except("host", *dropped))
                self._log.add(request, HTTPStatus.SWITCHING_PROTOCOLS.value, received)
                return call.splice(server)
            headers = call.headers_except(*_HOP_BY_HOP, *dropped)
            stream = api.stream(call.command, call.path, body or None, headers=headers)
        except Inconclusive:  # the subject is to find the server gone, and not to get an answer from us
            self._log.add(request, 0, received)
            return _hang_up(call)
        self._log.add(request, stream.code, received)
        if request and 200 <= stream.code < 300 and self._faults.after_success(request):
            stream.close()
            return _hang_up(call)
        self._streams.add(stream)
        try:
            return self._relay(call, stream, request if request and request.verb == "watch" else None)
        finally:
            self._streams.discard(stream)

    def _relay(self, call: loopback.Call, stream: Stream, watch: ApiRequest | None) -> None:
        headers = [(name, value) for name, value in stream.headers.items() if name.lower() not in _HOP_BY_HOP]
        if length := stream.headers.get("Content-Length"):
            body = b"".join(stream.chunks())
            return call.answer(stream.code, body, headers) if len(body) == int(length) else _hang_up(call)
        call.begin(stream.code, [*headers, ("Transfer-Encoding", "chunked")])
        considered: set[ActiveFault] = set()
        for chunk in stream.chunks():
            if call.has_hung_up():  # a fault must not count a watch of a process that has been stopped
                return _hang_up(call)
            if watch:
                self._faults.before_event(watch, considered)
            call.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        call.wfile.write(b"0\r\n\r\n")
        return None


def _hang_up(call: loopback.Call) -> None:
    call.close_connection = True


def _answer_with_error(call: loopback.Call, request: ApiRequest, code: int) -> None:
    """Answers as the server does when it has this trouble. Clients go by the reason, and by the advice to retry."""
    status = Response.refusal(code, f"a fault of the scenario answered '{request}' with {code}").object
    status["reason"] = _REASONS.get(code, status["reason"])
    if (code, request.verb) == (409, "create"):
        status["reason"] = "AlreadyExists"
    headers = [("Content-Type", JSON)]
    if code == 429:
        status["details"] = {"retryAfterSeconds": 1}
        headers.append(("Retry-After", "1"))
    call.answer(code, json.dumps(status | {"metadata": {}}).encode(), headers)
