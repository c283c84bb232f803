"""The ways in which work ends early. Each maps to one status or exit code."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class BadInput(Exception):
    """The user must change a file or an option. Exit status 2."""


class Inconclusive(Exception):
    """Something broke before a verdict could be reached. Exit status 3."""


class Outage(Inconclusive):
    """The cluster or the machine failed, which says nothing of the build."""


class Skip(Exception):
    """The case cannot run here, for the reason given."""


class Cancelled(Inconclusive):
    def __init__(self) -> None:
        super().__init__("interrupted")


@dataclass(frozen=True, order=True)
class Problem:
    file: Path
    line: int
    message: str

    def __str__(self) -> str:
        here = Path.cwd()
        file = self.file.relative_to(here) if self.file.is_relative_to(here) else self.file
        return f"{file}:{self.line}: {self.message}"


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
