"""The step `copy`."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from kuberepro.scenario.step import NamedFile, Step
from kuberepro.steps.context import Context, StepResult


class Copy(Step):
    key = "copy"

    copy_: str = Field(alias="copy")
    """Copies the files below this folder over those that commands see, as an edit between two commands would."""

    @property
    def title(self) -> str:
        return f"copy the files of {self.copy_} into place"

    def named_files(self, folder: Path) -> Iterator[NamedFile]:
        yield NamedFile(("copy",), self.copy_, "files")


def perform(step: Copy, context: Context) -> StepResult:
    folder = context.sandbox.workspace.folder
    shutil.copytree(folder / step.copy_, folder, dirs_exist_ok=True)
    return {}
