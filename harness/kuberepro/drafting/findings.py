"""What the search of a report gives: pieces that may be manifests, files, commands, and notes for the user."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

Manifest = dict[str, Any]


class Reason(StrEnum):
    ELIDED = "parts of it are elided"
    TEMPLATE = "it is a Go template; paste what `helm template` prints"
    FLATTENED = "it lost its indentation"
    FRAGMENT = "it is a fragment, not a complete object"
    DIFF = "it is a diff"
    DESCRIBED = "it is describe output"
    CUT = "the text seems cut here"


class Section(StrEnum):
    """What a part of a report is about, as its heading says."""

    OTHER = "other"
    REPRODUCTION = "reproduction"
    EXPECTED = "expected"
    WORKAROUND = "workaround"
    REPLY = "reply"


@dataclass(frozen=True, order=True)
class Note:
    line: int
    text: str


@dataclass
class Piece:
    """A stretch of YAML or JSON, as repaired."""

    line: int
    text: str = ""
    introduction: str = ""  # the command or sentence just before it
    repairs: dict[str, int] = field(default_factory=dict)  # each with the first line that needed it
    flaw: str | None = None  # why it cannot be used, if that shows before it is parsed
    last_line: int = 0


@dataclass
class ShownFile:
    """A block of the report that is a file, or may be one."""

    line: int
    last_line: int
    text: str
    path: str | None = None  # as the report gives it; None for a block with no name
    introduction: str = ""
    named_at: int = 0  # the line that names it, or else its first
    flaw: str | None = None
    appends: bool = False  # to the file's earlier text

    @property
    def lines(self) -> range:
        return range(self.line, self.last_line + 1)


@dataclass
class Command:
    """One command line, as the reporter typed it."""

    line: int
    text: str
    stdin: ShownFile | None = None  # its heredoc
    output: range = range(0)  # the lines that it printed
    is_inline: bool = False  # it stands inside a sentence
    section: Section = Section.OTHER
    folder: str = "."  # where earlier `cd` commands have led


@dataclass(frozen=True)
class Quote:
    """A line that the report gives as output."""

    line: int
    text: str
    is_expected: bool  # it is what should have been printed, and not what was


@dataclass
class Found:
    line: int
    manifest: Manifest

    @property
    def metadata(self) -> dict[str, Any]:
        metadata = self.manifest.get("metadata")
        return metadata if isinstance(metadata, dict) else {}

    @property
    def kind(self) -> str:
        return str(self.manifest["kind"])

    @property
    def name(self) -> str:
        return str(self.metadata.get("name") or "")

    @property
    def namespace(self) -> str:
        return str(self.metadata.get("namespace") or "")

    @property
    def group(self) -> str:
        return str(self.manifest["apiVersion"]).rpartition("/")[0]

    @property
    def label(self) -> str:
        return f"{self.kind} {self.name or self.metadata.get('generateName') or ''}".strip()
