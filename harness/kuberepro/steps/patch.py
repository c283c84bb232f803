"""The step `patch`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from kuberepro.kube.api import PATCH_TYPES
from kuberepro.scenario.expressions import as_text, computed
from kuberepro.scenario.step import NamedFile, ParsedFiles, Patched
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.exchange import ApiStep, Exchange, exchange


class Patch(ApiStep):
    key = "patch"

    patch: str
    """Patches `KIND/NAME`."""
    with_: Any = Field(None, alias="with")
    """The patch, or a file that holds it."""
    type: Literal["merge", "strategic", "json"] | None = None
    """The default is `json` for a list and `merge` otherwise."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.with_ is None or not ("/" in self.patch or computed(self.patch)):
            raise ValueError("patch takes KIND/NAME, and the patch itself under 'with'")
        return self

    @property
    def file_name(self) -> str | None:
        return self.with_ if isinstance(self.with_, str) and not computed(self.with_) else None

    def named_files(self, folder: Path) -> Iterator[NamedFile]:
        if self.file_name is not None:
            yield NamedFile(("with",), self.file_name, "a patch")

    def patches(self, files: ParsedFiles) -> list[Patched]:
        return [] if computed(self.patch) else [Patched(self.patch.partition("/")[0], self.subresource or "")]


def perform(step: Patch, context: Context) -> StepResult:
    fill, files = context.sandbox.variables.fill, context.sandbox.scenario.parsed

    def send(requests: Exchange) -> None:
        body = fill(files[step.file_name][0] if step.file_name else step.with_)
        patch_type = step.type or ("json" if isinstance(body, list) else "merge")
        path = requests.path(as_text(fill(step.patch)))
        requests.send("PATCH", path, body, {"Content-Type": PATCH_TYPES[patch_type]})

    return exchange(step, context, send)
