"""A step: one action, with its options."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from kuberepro.base import versions
from kuberepro.scenario.check import Check, Checks
from kuberepro.scenario.expressions import computed
from kuberepro.scenario.fields import Argv, Duration, FileModel, Text, listed

Manifests = Annotated[
    list[Any], Field(min_length=1), BeforeValidator(listed, json_schema_input_type=str | dict[str, Any] | list[Any])
]

_WRITES = ("create", "apply", "patch", "delete", "request")
_COMMANDS = ("run", "process")
ACTIONS = (*_WRITES, *_COMMANDS, "wait", "sleep", "upgrade")
_OPTION_USERS = {
    "with_": ("patch",),
    "type": ("patch",),
    "parameters": ("process",),
    **dict.fromkeys(("as_", "subresource", "dry_run", "query"), _WRITES),
    **dict.fromkeys(("stdin", "env", "background"), ("run",)),
    **dict.fromkeys(("until", "may_fail"), (*_WRITES, *_COMMANDS)),
}


class Request(FileModel):
    """One raw HTTP request. `METHOD PATH` on one line is short for it."""

    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] = "GET"
    """The HTTP method."""
    path: str
    """A URL path from `/`, or `KIND[/NAME]` in the case's namespace."""
    headers: dict[str, Text] = {}
    """Headers, such as Accept or Content-Type."""
    body: Any = None
    """Text is sent as it is, and anything else as JSON."""


def _request(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(value.get("method"), str):
        return value | {"method": value["method"].upper()}
    if not isinstance(value, str):
        return value
    method, _, path = value.partition(" ")
    return {"method": method.upper(), "path": path} if path and not computed(value) else {"path": value}


class Step(FileModel):
    """One action, with its options."""

    create: Manifests | None = None
    """POSTs manifests: a file, an object, or a list of those. For a CRD, returns once it is served."""
    apply: Manifests | None = None
    """Server-side apply of manifests, as field manager `kuberepro`."""
    patch: str | None = None
    """Patches `KIND/NAME`."""
    delete: Manifests | None = None
    """Deletes `KIND/NAME`, or the objects of manifests. It does not wait until they are gone."""
    request: Annotated[Request, BeforeValidator(_request, json_schema_input_type=str | Request)] | None = None
    """Sends a raw HTTP request."""
    run: Argv | None = None
    """Runs a command, given as a line or a list, with no shell."""
    process: str | None = None
    """Runs the real `oc process --local` on a Template file. The List of objects is in `stdout` and `json`."""
    wait: Checks | None = None
    """Waits until all these checks hold."""
    sleep: Duration | None = None
    """Waits for a fixed time. Prefer `wait`."""
    upgrade: Text | None = None
    """Restarts the control plane on the same etcd, at a version or at `tested`, the case's own. `local` only."""

    name: str | None = None
    """What to call the step in reports."""
    id: str | None = None
    """The name under which later expressions see the step's result, and by which checks look back to it."""
    may_fail: bool = False
    """A refusal or a non-zero exit status is a result to check, and does not end the case."""
    when: Text | None = None
    """A CEL expression. If it is `false`, the step is left out."""
    until: Checks | None = None
    """Repeats the step until these checks hold. They see the step's own result as `self`, and its fields by name."""
    otherwise: Literal["skip"] | None = None
    """If the step fails, the case is skipped instead of inconclusive, except on a `proof` build."""
    timeout: Duration | None = None
    """Replaces the scenario's `timeout` for this step."""
    with_: Any = Field(None, alias="with")
    """For `patch`: the patch, or a file that holds it."""
    type: Literal["merge", "strategic", "json"] | None = None
    """For `patch`. The default is `json` for a list and `merge` otherwise."""
    as_: str | None = Field(None, alias="as")
    """The user to impersonate."""
    subresource: str | None = None
    """Such as `status` or `scale`."""
    dry_run: bool = False
    """Asks the server to store nothing."""
    query: dict[str, Text] = {}
    """URL parameters, such as `fieldValidation`, `fieldManager` or `force`."""
    stdin: Any = ""
    """For `run`: standard input. Anything but text is sent as JSON."""
    env: dict[str, Text] = {}
    """For `run`: more environment variables."""
    background: bool = False
    """For `run`: goes on at once. The result grows as the command runs, and `exit` is null until it ends."""
    parameters: dict[str, Text] = {}
    """For `process`: the Template's parameters."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        actions = [action for action in ACTIONS if getattr(self, action) is not None]
        if len(actions) != 1:
            raise ValueError(
                f"a step needs exactly one of {', '.join(ACTIONS)}; this has {' and '.join(actions) or 'none'}"
            )
        for option, users in _OPTION_USERS.items():
            if option in self.model_fields_set and actions[0] not in users:
                raise ValueError(f"'{option.rstrip('_')}' goes with {', '.join(users)}, not with {actions[0]}")
        if self.patch is not None and (self.with_ is None or not ("/" in self.patch or computed(self.patch))):
            raise ValueError("patch takes KIND/NAME, and the patch itself under 'with'")
        if self.background and self.until:
            raise ValueError("a background step cannot repeat; wait for its result in a later step")
        if self.upgrade not in (None, "tested"):
            versions.parse(self.upgrade)
        return self

    @property
    def action(self) -> str:
        return next(action for action in ACTIONS if getattr(self, action) is not None)

    def checks(self) -> Iterator[Check]:
        return (each for check in self.wait or self.until or [] for each in check.walk())

    @property
    def result_fields(self) -> tuple[str, ...]:
        if self.action in _COMMANDS:
            return "exit", "stdout", "stderr", "json", "skipped"
        if self.action not in _WRITES:
            return ("skipped",)
        return "code", "message", "warnings", "object", "objects", "body", "skipped"
