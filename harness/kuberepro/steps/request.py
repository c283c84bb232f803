"""The step `request`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from kuberepro.kube.api import PATCH_TYPES
from kuberepro.kube.paths import Target
from kuberepro.scenario.expressions import as_text, computed
from kuberepro.scenario.fields import FileModel, Text
from kuberepro.scenario.step import ParsedFiles
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.exchange import ApiStep, Exchange, exchange


class HttpRequest(FileModel):
    """One raw HTTP request. `METHOD PATH` on one line is short for it."""

    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] = "GET"
    """The HTTP method."""
    path: str
    """A URL path from `/`, or `KIND[/NAME]` in the case's namespace."""
    headers: dict[str, Text] = {}
    """Headers, such as Accept or Content-Type."""
    body: Any = None
    """Text is sent as it is, and anything else as JSON."""


def _long_form(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(value.get("method"), str):
        return value | {"method": value["method"].upper()}
    if not isinstance(value, str):
        return value
    method, _, path = value.partition(" ")
    return {"method": method.upper(), "path": path} if path and not computed(value) else {"path": value}


class Request(ApiStep):
    key = "request"

    request: Annotated[HttpRequest, BeforeValidator(_long_form, json_schema_input_type=str | HttpRequest)]
    """Sends a raw HTTP request."""

    @property
    def title(self) -> str:
        return f"{self.request.method} {self.request.path}"

    def creates(self, files: ParsedFiles) -> list[Any]:
        return [self.request.body] if self.request.method == "POST" else []

    @property
    def sees_every_kind(self) -> bool:
        return self.request.path.startswith(("/api", "/openapi")) and not Target.of(self.request.path)

    @property
    def has_free_form_output(self) -> bool:
        """It may ask for a table or for YAML."""
        return any(name.lower() == "accept" for name in self.request.headers)


def perform(step: Request, context: Context) -> StepResult:
    request, fill = step.request, context.sandbox.variables.fill

    def send(requests: Exchange) -> None:
        body = fill(request.body)
        headers = {"Content-Type": PATCH_TYPES["merge"]} if request.method == "PATCH" else {}
        headers |= {name.title(): as_text(value) for name, value in fill(request.headers).items()}
        path = requests.path(as_text(fill(request.path)))
        requests.send(request.method, path, body.encode() if isinstance(body, str) else body, headers)

    return exchange(step, context, send)
