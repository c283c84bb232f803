"""The ways in which work ends early. Each maps to one status or exit code."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

INTERRUPTED = 130  # the exit status after a signal

# Why a result is inconclusive. "internal" is a bug in kuberepro.
Cause = Literal["refused", "no outcome", "outage", "crash", "cleanup", "interrupted", "internal", "other"]


class BadInput(Exception):
    """The user must change a file or an option. Exit status 2."""


class BuildFailed(BadInput):
    """A commit's build command failed, or did not make the executable."""


class Inconclusive(Exception):
    """Something broke before a verdict could be reached. Exit status 3.

    The subclasses say what broke. Code decides by these types, and never by the text of a message.
    """

    cause: Cause = "other"


class Refused(Inconclusive):
    """A real "no": the server refused a request, a command exited with an error, or a check was read and is false."""

    cause: Cause = "refused"


class NoOutcome(Inconclusive):
    """Every outcome could be read, and no single one held."""

    cause: Cause = "no outcome"


class Outage(Inconclusive):
    """The server, the network or the machine failed, which says nothing of the build."""

    cause: Cause = "outage"


class Crash(Inconclusive):
    """The subject, or another program of the case, crashed."""

    cause: Cause = "crash"


class CleanupFailed(Inconclusive):
    """Something that we created is still on a cluster that outlasts the run."""

    cause: Cause = "cleanup"

    def __init__(self, message: str, results: Sequence[object] = ()) -> None:
        super().__init__(message)
        self.results = list(results)  # of the run that it ended


class Relocate(Exception):
    """The attempt does not count, and must be made again on another cluster."""


class NeedsOwnCluster(Relocate):
    """The case did something that is not known to be harmless on a cluster that it shares."""


class Disturbed(Relocate):
    """Another case did such a thing, and may have affected this one."""


class Skip(Exception):
    """The case cannot run here, for the reason given."""


class Cancelled(Inconclusive):
    cause: Cause = "interrupted"

    def __init__(self) -> None:
        super().__init__("interrupted")


@dataclass(frozen=True, order=True)
class Problem:
    file: Path
    line: int
    message: str

    @property
    def place(self) -> str:
        here = Path.cwd()
        return f"{self.file.relative_to(here) if self.file.is_relative_to(here) else self.file}:{self.line}"

    def with_remark(self, remark: str) -> "Problem":
        """The problem with a remark in brackets at the end of its first line."""
        first, newline, rest = self.message.partition("\n")
        return Problem(self.file, self.line, f"{first} ({remark}){newline}{rest}")

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class BadFiles(BadInput):
    """Every problem found in the user's files, one to a line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__("\n".join(map(str, self.problems)))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A clause to append to a message about a misspelt word, or nothing."""
    known = list(choices)
    close = difflib.get_close_matches(word, known, n=1)
    close = close or difflib.get_close_matches(word.lower(), known, n=1)
    return f"; did you mean '{close[0]}'?" if close else ""
