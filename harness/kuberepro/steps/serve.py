"""The step `serve`."""

import json
import mimetypes
import secrets
import threading
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import BeforeValidator, Field, model_validator

from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import leaves_its_folder
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube import loopback
from kuberepro.scenario.expressions import ExpressionError, as_text
from kuberepro.scenario.fields import Duration, FileModel, Text, listed
from kuberepro.scenario.step import Step
from kuberepro.steps.context import Context, StepResult

_Answer = tuple[int, bytes, dict[str, str]]  # the code, the body and the headers


class Reply(FileModel):
    """A fixed answer. Its `(( ))` values also see `request`, with `method`, `path`, `query`, `body` and `json`."""

    path: str = "*"
    """The path that it answers, which may be a glob."""
    method: str | None = None
    """The method that it answers. The default is any."""
    code: int = Field(default=200, ge=200, le=599)
    """The status code."""
    headers: dict[str, Text] = {}
    """Headers to send."""
    body: Any = ""
    """Text is sent as it is, and anything else as JSON."""
    delay: Duration = 0
    """How long to wait before answering."""
    times: int | None = Field(default=None, ge=1)
    """How often it is used, after which later replies get their turn."""


class Server(FileModel):
    """What to serve. A folder's name alone is short for it. The first reply that matches wins, and then the folder."""

    folder: str | None = None
    """A folder, as the case's commands have left it."""
    replies: Annotated[list[Reply], BeforeValidator(listed, json_schema_input_type=Reply | list[Reply])] = []
    """Fixed answers."""
    tls: bool = False
    """Serves HTTPS, as a webhook must. The result's `ca` and `ca_file` have the authority to trust."""

    @model_validator(mode="after")
    def _serves_something(self) -> Self:
        if not self.folder and not self.replies:
            raise ValueError("serve needs a folder or replies")
        return self


def _long_form(value: Any) -> Any:
    return {"folder": value} if isinstance(value, str) else value


class Serve(Step):
    key = "serve"
    result_fields = ("url", "ca", "ca_file", "requests")
    own_variables = ("request",)

    serve: Annotated[Server, BeforeValidator(_long_form, json_schema_input_type=str | Server)]
    """Serves a folder or fixed replies on loopback until the case ends, as a chart repository or a webhook."""

    @property
    def title(self) -> str:
        return f"serve {self.serve.folder or 'fixed replies'}"

    @property
    def paths_upwards(self) -> list[str]:
        return [self.serve.folder] if self.serve.folder and leaves_its_folder(self.serve.folder) else []

    @property
    def outlasts_its_turn(self) -> bool:
        return True

    @property
    def has_free_form_output(self) -> bool:
        """Whoever calls it may send a Secret's value."""
        return True


def perform(step: Serve, context: Context) -> StepResult:
    sandbox = context.sandbox
    handler = _Handler(step.serve, sandbox)
    sandbox.stack.callback(handler.closing.set)
    server = loopback.serve(sandbox.environment.folder, handler.handle, tls=step.serve.tls)
    listener = sandbox.stack.enter_context(server)
    sandbox.environment.cluster.expose(listener.port)
    ca_file = sandbox.workspace.home / f"ca-{secrets.token_hex(4)}.crt"
    ca_file.write_text(listener.ca)
    # The secret in the path keeps the machine's other users out.
    url = f"{listener.url}/{listener.secret}"
    result: StepResult = {"url": url, "ca": listener.ca, "ca_file": str(ca_file), "requests": []}
    sandbox.health.supervise(lambda: handler.error)
    if step.id:
        sandbox.variables.follow(step.id, lambda: result | {"requests": handler.requests.copy()}, result)
    context.transcribe = handler.transcript
    return result


class _Handler:
    def __init__(self, server: Server, sandbox: Sandbox) -> None:
        self.requests: list[dict[str, Any]] = []
        self.error: Inconclusive | None = None  # a reply could not be computed
        self.closing = threading.Event()
        self._replies = server.replies
        self._uses = [0 for _ in server.replies]
        self._lock = threading.Lock()
        self._sandbox = sandbox
        self._folder = sandbox.workspace.folder / server.folder if server.folder else None
        if self._folder and not self._folder.resolve().is_relative_to(sandbox.workspace.copies.resolve()):
            raise Inconclusive(f"'{server.folder}' is not one of the case's folders, so it is not served")
        if self._folder and not self._folder.is_dir():
            raise Inconclusive(f"there is no folder '{server.folder}' to serve")

    def transcript(self) -> str:
        return "\n".join(f"{each['method']} {each['path']}: {each['code']}" for each in self.requests)

    def handle(self, call: loopback.Call, secret: str) -> None:
        body, url = call.body(), urlsplit(call.path)
        given, _, path = url.path.removeprefix("/").partition("/")
        if not secrets.compare_digest(given.encode(), secret.encode()):
            return call.answer(404, b"")
        request: dict[str, Any] = {"method": call.command, "path": f"/{unquote(path)}", "json": None}
        request |= {"query": dict(parse_qsl(url.query)), "body": body.decode(errors="replace")}
        with suppress(ValueError, RecursionError):
            request["json"] = json.loads(body)
        self._sandbox.client.redactor.learn(request["json"])
        reply = self._choose_reply(request)
        code, content, headers = self._computed(reply, request) if reply else self._file(request["path"])
        self.requests.append(request | {"code": code})
        self._sandbox.wake.set()
        if reply:
            self.closing.wait(reply.delay)
        return call.answer(code, content, list(headers.items()))

    def _choose_reply(self, request: dict[str, Any]) -> Reply | None:
        with self._lock:
            for index, reply in enumerate(self._replies):
                is_used_up = reply.times is not None and self._uses[index] >= reply.times
                has_method = not reply.method or reply.method.upper() == request["method"]
                if not is_used_up and has_method and fnmatchcase(request["path"][1:], reply.path.removeprefix("/")):
                    self._uses[index] += 1
                    return reply
        return None

    def _computed(self, reply: Reply, request: dict[str, Any]) -> _Answer:
        variables = self._sandbox.variables
        try:
            body, given = variables.fill([reply.body, reply.headers], variables.current() | {"request": request})
        except ExpressionError as error:
            self.error = Inconclusive(f"the reply to {request['method']} {request['path']} failed: {error}")
            return 500, b"", {}
        headers = {"Content-Type": "text/plain" if isinstance(body, str) else "application/json"}
        headers |= {name.title(): as_text(value) for name, value in given.items()}
        return reply.code, (body if isinstance(body, str) else json.dumps(body)).encode(errors="replace"), headers

    def _file(self, path: str) -> _Answer:
        if self._folder:
            with suppress(OSError, ValueError):
                file = (self._folder / path.lstrip("/")).resolve()
                if file.is_relative_to(self._folder.resolve()):
                    return 200, file.read_bytes(), {"Content-Type": _media_type(file)}
        return 404, b"", {}


def _media_type(file: Path) -> str:
    media_type, encoding = mimetypes.guess_type(file)
    return media_type if media_type and not encoding else "application/octet-stream"
