"""What the steps share that send requests to the API server."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import Field

from kuberepro.base.errors import Inconclusive, Outage, Refused
from kuberepro.base.redaction import without_secret_data
from kuberepro.engine import admission
from kuberepro.engine.health import FailedStep
from kuberepro.engine.tenants import relies_on_controllers
from kuberepro.kube.api import Response, with_query
from kuberepro.kube.paths import Target
from kuberepro.scenario.expressions import as_text
from kuberepro.scenario.fields import Text
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.fallible import FallibleStep, Outcome, carry_out


class ApiStep(FallibleStep):
    """Steps that send requests also take these."""

    result_fields = ("code", "message", "warnings", "object", "objects", "body")

    as_: str | None = Field(None, alias="as")
    """The user to impersonate."""
    subresource: str | None = None
    """Such as `status` or `scale`."""
    dry_run: bool = False
    """Asks the server to store nothing."""
    query: dict[str, Text] = {}
    """URL parameters, such as `fieldValidation`, `fieldManager` or `force`."""


def exchange(step: ApiStep, context: Context, send_all: Callable[["Exchange"], object]) -> StepResult:
    """Carries out a step whose requests `send_all` makes."""
    return carry_out(step, context, Exchange(step, context, send_all))


class Exchange:
    """The requests of one step, and their transcript."""

    def __init__(self, step: ApiStep, context: Context, send_all: Callable[["Exchange"], object]) -> None:
        self.sandbox = context.sandbox
        self.timeout = context.timeout
        self._step = step
        self._send_all = send_all
        self._responses: list[Response] = []
        self._lines: list[str] = []

    def transcript(self) -> str:
        return "\n".join(self._lines)

    def perform(self) -> Outcome:
        self._lines, self._responses = [], []
        self._send_all(self)
        if not self._responses:
            raise Inconclusive("there was no manifest to send")
        last = self._responses[-1]
        result = {
            "code": last.code,
            "message": last.message,
            "warnings": [warning for response in self._responses for warning in response.warnings],
            "object": last.object,
            "objects": [response.object for response in self._responses],
            "body": last.body.decode(errors="replace"),
        }
        if last.ok:
            return result, None
        return result, Refused(str(last)) if last.refused else Outage(str(last))

    def go_on_after(self, failure: Inconclusive | None, result: StepResult) -> None:
        if isinstance(failure, Outage):
            silent = result | {"message": "", "object": {}, "objects": [{}], "body": "", "skipped": False}
            error = Outage(f"a step's request met an outage: {failure}")
            others = [silent | {"code": code} for code in (0, 599)]
            self.sandbox.health.failed_steps.append(FailedStep(error, self._step.id, others))

    def path(self, text: str) -> str:
        """The URL path for a path, or for KIND[/NAME] in the case's namespace."""
        if text.startswith("/"):
            return text
        kind, slash, name = text.partition("/")
        if slash and not name:
            raise Inconclusive(f"'{text}' has no name after the slash")
        return self.sandbox.client.resource(kind).path(self.sandbox.namespace, name, self._step.subresource)

    def send(
        self,
        method: str,
        path: str,
        body: Any = None,
        headers: dict[str, str] | None = None,
        query: dict[str, str] | None = None,
    ) -> Response:
        step, sandbox = self._step, self.sandbox
        fill = sandbox.variables.fill
        query = (query or {}) | {name: as_text(value) for name, value in fill(step.query).items()}
        if step.dry_run:
            query["dryRun"] = "All"
        if step.as_:
            headers = (headers or {}) | {"Impersonate-User": as_text(fill(step.as_))}
        if not sandbox.tenant.relies_on_controllers and relies_on_controllers(method, with_query(path, query), body):
            sandbox.propagation.rely_on_controllers()
        target = Target.of(path)
        if not (target and admission.acts_later(target) and method != "GET" and self._responses):
            sandbox.propagation.wait_for_admission()  # once for a step's run of roles, bindings and the like
        response = sandbox.client.api.request(method, path, body, query=query, headers=headers, timeout=self.timeout)
        sandbox.health.check_may_go_on()
        if response.timed_out:
            raise Outage(f"{method} {path} got no answer within {self.timeout:g} s")
        self._responses.append(response)
        is_secret = target and (target.resource == "secrets" or target.subresource == "token")
        text = _secret_text if is_secret else _body_text
        self._lines += [f"> {method} {path}{f' {json.dumps(query)}' if query else ''}", *text(body)]
        self._lines += [f"< {response}", *(f"< Warning: {warning}" for warning in response.warnings)]
        if response.ok:
            self._lines += text(response.object or response.body)
        return response


def _body_text(body: Any) -> list[str]:
    if body and isinstance(body, bytes):
        return [body.decode(errors="replace")]
    return [json.dumps(without_secret_data(body), ensure_ascii=False)] if body else []


def _secret_text(body: Any) -> list[str]:
    """A body that is sent to a Secret or comes from one. It is shown only if we know where its values are."""
    if not body or (isinstance(body, dict) and body.get("kind") in ("Secret", "SecretList", "Status")):
        return _body_text(body)
    return ["[withheld, as it may carry a Secret's value]"]
