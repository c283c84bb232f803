"""The step `use`, and the file that it names. Loading replaces the step, so nothing later meets one."""

from typing import Any

from pydantic import Field

from kuberepro.scenario.fields import FileModel, Text


class Use(FileModel):
    """A step that stands for the steps of another file. It takes only these keys."""

    use: str
    """The file, as a path from the file that this step is in."""
    with_: dict[str, Any] = Field({}, alias="with")
    """Values for the file's steps, which see them as `params`."""
    id: str | None = None
    """A prefix for the ids in the file. With `id: old`, its step `made` is known as `old_made`."""
    name: str | None = None
    """A prefix for the names of the file's steps in reports."""
    when: Text | None = None
    """A CEL expression. If it is `false`, the file's steps are left out."""


class SharedFile(FileModel):
    """Steps that several scenarios can `use`."""

    description: Text = ""
    """What the steps do, for readers."""
    params: dict[str, Any] = {}
    """Default values for `params`."""
    steps: list[Any] = Field(min_length=1)
    """The steps, as in a scenario. They may `use` further files."""
