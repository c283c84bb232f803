"""The one HTTP seam. Plain dictionaries go in and out, and a request is sent exactly once.

The Kubernetes client's typed and dynamic layers are unfit for reproductions: one validates before sending, the other
drops parameters. That client reads other people's kubeconfigs (kubeconfig.py); its transport, urllib3, is used here.
"""

import json
import re
import socket
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

import urllib3

from kuberepro.base.errors import Inconclusive, Outage
from kuberepro.base.waiting import until

Object = dict[str, Any]
Headers = Mapping[str, str | list[str]]  # a list is sent as that many lines

JSON = "application/json"
PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "json": "application/json-patch+json",
    "apply": "application/apply-patch+yaml",
}

METADATA_ONLY = {"Accept": f"{JSON};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,{JSON}"}
REFUSALS = (400, 403, 404, 405, 406, 409, 410, 413, 415, 422)

_WARNING = re.compile(r'299 \S+ "((?:[^"\\]|\\.)*)"')
_HEADER = re.compile(r"[\w.%-]+: [\t\x20-\x7e\xa0-\xff]*", re.ASCII)
_TRANSPORT_ERRORS = (urllib3.exceptions.HTTPError, OSError)


@dataclass(frozen=True)
class Endpoint:
    server: str
    ca: str | None = None  # PEM; None trusts the system's authorities
    certificate: tuple[str, str] | None = None  # the paths of a client certificate and its key
    authorization: Callable[[], str | None] = lambda: None  # the header's current value
    impersonation: Headers = field(default_factory=dict)
    verify: bool = True
    server_name: str | None = None
    proxy: str | None = None
    curve: str | None = None  # for the key exchange, if the server is known to have it


@dataclass
class Response:
    code: int  # 0 when no answer came
    body: bytes = b""
    warnings: list[str] = field(default_factory=list)
    failure: str = ""
    timed_out: bool = False
    retry_after: str = ""
    object: Object = field(default_factory=dict, init=False)  # the body, if it is a JSON object

    def __post_init__(self) -> None:
        with suppress(ValueError):
            if isinstance(parsed := json.loads(self.body), dict):
                self.object = parsed

    @classmethod
    def refusal(cls, code: int, message: str) -> "Response":
        """One of our own, in the form that clients know from the server."""
        reason = HTTPStatus(code).phrase.replace(" ", "")
        status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": reason, "code": code}
        return cls(code, json.dumps(status | {"message": message}).encode())

    @property
    def ok(self) -> bool:
        return 200 <= self.code < 300

    @property
    def refused(self) -> bool:
        """Whether the server understood the request and said no, as opposed to failing or being busy."""
        if self.code == 429:
            causes = self.object.get("details", {}).get("causes") or []
            return any(each.get("reason") == "DisruptionBudget" for each in causes)
        return self.code in REFUSALS

    @property
    def message(self) -> str:
        if self.object.get("kind") == "Status":
            return str(self.object.get("message", ""))
        return "" if self.ok else self.failure or self.body[:500].decode(errors="replace").strip()

    def __str__(self) -> str:
        return f"HTTP {self.code} {self.message}".strip() if self.code else f"no answer ({self.failure})"


class ApiError(Outage):
    def __init__(self, request: str, response: Response) -> None:
        super().__init__(f"{request}: {response}")
        self.code = response.code
        self.message = response.message


def with_query(path: str, query: Mapping[str, str] | None) -> str:
    return f"{path}{'&' if '?' in path else '?'}{urlencode(query)}" if query else path


def _when_admitted(send: Callable[[], Response], timeout: float) -> Response:
    """Unlike a scenario's requests, our own wait out a server that says it is busy."""
    response = Response(0)

    def admitted() -> bool:
        nonlocal response
        response = send()
        return response.code != 429

    until(admitted, timeout, pause=lambda: int(response.retry_after) if response.retry_after.isdecimal() else 0.5)
    return response


class Stream:
    """A response whose body is read as it arrives. `close` may come from another thread."""

    def __init__(self, raw: urllib3.BaseHTTPResponse) -> None:
        self.code = raw.status
        self.headers = raw.headers
        self._raw = raw

    def chunks(self) -> Iterator[bytes]:
        try:
            with suppress(*_TRANSPORT_ERRORS):
                yield from self._raw.stream(2**16, decode_content=False)
        finally:
            self._raw.close()

    def lines(self) -> Iterator[bytes]:
        rest = b""
        for chunk in self.chunks():
            *lines, rest = (rest + chunk).split(b"\n")
            yield from lines

    def close(self) -> None:
        with suppress(ValueError, RuntimeError, OSError):
            self._raw.shutdown()


class Api:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._context = context = ssl.create_default_context(cadata=endpoint.ca)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # older clusters' certificates lack key identifiers
        if not endpoint.verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        if endpoint.curve:
            context.set_ecdh_curve(endpoint.curve)
        if endpoint.certificate:
            context.load_cert_chain(*endpoint.certificate)
        options: dict[str, Any] = {"ssl_context": context, "cert_reqs": context.verify_mode, "maxsize": 256}
        if endpoint.server_name:
            options["server_hostname"] = endpoint.server_name
        if endpoint.proxy:
            login = urllib3.make_headers(proxy_basic_auth=urllib3.util.parse_url(endpoint.proxy).auth)
            self._pool: urllib3.PoolManager = urllib3.ProxyManager(endpoint.proxy, proxy_headers=login, **options)
        else:
            self._pool = urllib3.PoolManager(**options)

    def close(self) -> None:
        self._pool.clear()

    def authorized_by(self, header: str) -> "Api":
        """The same server, with this Authorization header and no client certificate."""
        return Api(replace(self.endpoint, certificate=None, impersonation={}, authorization=lambda: header))

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, str] | None = None,
        headers: Headers | None = None,
        timeout: float = 30,
    ) -> Response:
        """Never raises for what the server or the network did. Bytes are sent as they are, anything else as JSON."""
        try:
            raw = self._send(method, path, body, query, headers, urllib3.Timeout(total=timeout), preload=True)
        except _TRANSPORT_ERRORS as error:
            return Response(0, failure=str(error), timed_out=isinstance(error, urllib3.exceptions.ReadTimeoutError))
        quoted = _WARNING.findall(" ".join(raw.headers.getlist("Warning")))
        warnings = [re.sub(r"\\(.)", r"\1", warning) for warning in quoted]
        return Response(raw.status, raw.data, warnings, retry_after=raw.headers.get("Retry-After", ""))

    def read(
        self,
        path: str,
        *,
        query: Mapping[str, str] | None = None,
        headers: Headers | None = None,
        timeout: float = 30,
    ) -> Response:
        """A GET of our own, whatever its answer."""
        return _when_admitted(lambda: self.request("GET", path, query=query, headers=headers, timeout=timeout), timeout)

    def request_when_admitted(self, method: str, path: str, body: Any = None) -> Response:
        """A write of our own, whatever its answer."""
        return _when_admitted(lambda: self.request(method, path, body), 30)

    def text(self, path: str, query: Mapping[str, str] | None = None) -> str:
        """The answer to a GET of our own that must succeed, and that is no object."""
        response = self.read(path, query=query)
        if not response.ok:
            raise ApiError(f"GET {path}", response)
        return response.body.decode(errors="replace")

    def call(
        self, method: str, path: str, body: Any = None, *, query: Mapping[str, str] | None = None, patch: str = "merge"
    ) -> Object:
        """A request of our own that must succeed."""
        headers = {"Content-Type": PATCH_TYPES[patch]} if method == "PATCH" else None
        response = _when_admitted(lambda: self.request(method, path, body, query=query, headers=headers), 30)
        if not response.ok:
            raise ApiError(f"{method} {path}", response)
        return response.object

    def get(self, path: str) -> Object | None:
        """The object, or None if the server says there is none."""
        try:
            return self.call("GET", path)
        except ApiError as error:
            if error.code != 404:
                raise
        return None

    def stream(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        *,
        query: Mapping[str, str] | None = None,
        headers: Headers | None = None,
    ) -> Stream:
        try:
            timeout = urllib3.Timeout(connect=10, read=None)
            return Stream(self._send(method, path, body, query, headers, timeout, preload=False))
        except _TRANSPORT_ERRORS as error:
            raise ApiError(f"{method} {path}", Response(0, failure=str(error))) from error

    def tunnel(self, method: str, path: str, headers: Headers) -> socket.socket:
        """Sends a request that upgrades its connection, as exec and port-forward do. The caller reads the answer."""
        server = urlsplit(self.endpoint.server)
        lines = [f"{method} {server.path}{path} HTTP/1.1", f"Host: {server.netloc}"]
        lines += [f"{name}: {value}" for name, value in self._headers(headers).items()]
        try:
            if self.endpoint.proxy:
                raise OSError("exec, attach and port-forward are not passed through a proxy")
            plain = socket.create_connection((server.hostname, server.port or 443), timeout=10)
            connection = self._context.wrap_socket(plain, server_hostname=self.endpoint.server_name or server.hostname)
            connection.sendall("\r\n".join([*lines, "", ""]).encode("latin-1"))
        except OSError as error:
            raise ApiError(f"{method} {path}", Response(0, failure=str(error))) from error
        return connection

    def _headers(self, given: Headers) -> urllib3.HTTPHeaderDict:
        sent = urllib3.HTTPHeaderDict({"Accept": f"{JSON}, */*", "User-Agent": "kuberepro"})
        if authorization := self.endpoint.authorization():
            sent["Authorization"] = authorization
        for name, values in {**self.endpoint.impersonation, **given}.items():
            sent.discard(name)
            sent.extend([(name, value) for value in ([values] if isinstance(values, str) else values)])
        for name, value in sent.items():
            if not _HEADER.fullmatch(f"{name}: {value}"):  # the library's own complaint would quote the value
                raise Inconclusive(f"the header {name} has a line break or a character that HTTP does not allow")
        return sent

    def _send(
        self,
        method: str,
        path: str,
        body: Any,
        query: Mapping[str, str] | None,
        headers: Headers | None,
        timeout: urllib3.Timeout,
        preload: bool,
    ) -> urllib3.BaseHTTPResponse:
        sent = self._headers(headers or {})
        if body is not None:
            sent.setdefault("Content-Type", JSON)
            body = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode(errors="replace")
        url = self.endpoint.server + with_query(path, query)
        return self._pool.urlopen(
            method,
            url,
            body=body,
            headers=sent,
            timeout=timeout,
            retries=False,
            redirect=False,
            preload_content=preload,
        )
