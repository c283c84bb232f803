"""The step `run`."""

import itertools
import json
import posixpath
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, Inconclusive
from kuberepro.scenario import contents
from kuberepro.scenario.expressions import as_text, computed
from kuberepro.scenario.fields import Argv, Text
from kuberepro.scenario.step import ParsedFiles
from kuberepro.steps.command import Command, CommandStep, Invocation
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.fallible import carry_out

_READS_NO_FILE = ("echo", "printf", "seq", "sleep", "true", "false", "date")
_KUBECTL_FILES = re.compile(
    r"-[fk]|--(filename|kustomize|from-|patch-file|template|cert|key)|.*-file\b|(kustomize|config|cp)$"
)
# With these, kubectl looks kinds up only to send requests for them, which we then see.
_PLAIN_VERBS = re.compile("annotate|apply|create|delete|describe|get|label|patch|replace|scale|wait")


class Run(CommandStep):
    key = "run"

    run: Argv
    """Runs a command, given as a line or a list, with no shell."""
    stdin: Any = ""
    """Standard input. Anything but text is sent as JSON."""
    env: dict[str, Text] = {}
    """More environment variables."""
    dir: str = "."
    """The folder to run in, as a path from the scenario's folder."""
    background: bool = False
    """Goes on at once. The result grows as the command runs, and `exit` is null until it ends."""

    @model_validator(mode="after")
    def _does_not_repeat_in_the_background(self) -> Self:
        if self.background and self.until:
            raise ValueError("a background step cannot repeat; wait for its result in a later step")
        return self

    @property
    def title(self) -> str:
        return shlex.join(self.run)

    @property
    def expected_seconds(self) -> float:
        return 5 if self.background else 0.3

    def creates(self, files: ParsedFiles) -> list[Any]:
        if not isinstance(self.stdin, str):
            return [self.stdin]
        with suppress(BadFiles):
            return documents.parse(self.stdin.encode(), Path("stdin"))
        return []

    @property
    def command(self) -> list[str]:
        return self.run

    @property
    def paths_upwards(self) -> list[str]:
        paths = [path for word in (*self.run, *self.env.values()) for path in contents.paths_upwards(word)]
        from_top = (posixpath.normpath(posixpath.join(self.dir, path)) for path in (".", *paths))
        return [path for path in from_top if path.startswith("..")]

    @property
    def tools(self) -> tuple[str, ...]:
        return "kubectl", self.run[0]

    @property
    def outlasts_its_turn(self) -> bool:
        return self.background

    @property
    def sees_every_kind(self) -> bool:
        if self.run[0] != "kubectl" or any("--raw" in word for word in self.run):
            return True
        pairs = itertools.pairwise(self.run)
        words = (word for before, word in pairs if not word.startswith("-") and before not in ("--as", "-n"))
        return not _PLAIN_VERBS.fullmatch(next(words, ""))

    @property
    def may_read_files(self) -> bool:
        if any(map(computed, self.run)):
            return True
        if self.run[0] in ("kubectl", "oc"):
            return any(map(_KUBECTL_FILES.match, self.run[1:]))
        return self.run[0] not in _READS_NO_FILE


def perform(step: Run, context: Context) -> StepResult:
    fill = context.sandbox.variables.fill

    def invocation() -> Invocation:
        words = [word for item in fill(step.run) for word in (item if isinstance(item, list) else [item])]
        if not words:
            raise Inconclusive("the command is empty")
        stdin = fill(step.stdin)
        env = {name: as_text(value) for name, value in fill(step.env).items()}
        text = stdin if isinstance(stdin, str) else json.dumps(stdin)
        return Invocation(list(map(as_text, words)), env, text, as_text(fill(step.dir)))

    command = Command(step, context, invocation)
    if step.background:
        context.transcribe = command.transcript
    return carry_out(step, context, command)
