"""The fenced blocks and the sections of a report."""

import re
from dataclasses import dataclass

from kuberepro.drafting.findings import Section
from kuberepro.drafting.reading import syntax

_HEADING = re.compile(r"(?:#{1,6} |h\d\. |\*|_{2})(?P<marked>.{1,150})|(?P<plain>[A-Z][^:.?]{2,90}[:?]).{0,300}")
_REPLY = re.compile(
    r"(?i)\S{1,60} (?:· comment ·.*|(?:commented|added a comment|replied)\b.{0,40})|Comment \d+ .{1,80}"
)
_SECTIONS = (
    (Section.WORKAROUND, re.compile(r"(?i)work-? ?around")),
    (Section.REPRODUCTION, re.compile(r"(?i)repro(?:duc|\b)|replicate|\bsteps\b")),
    (Section.EXPECTED, re.compile(r"(?i)(?<!un)expect|desired")),
    (Section.OTHER, re.compile(r"(?i)actual|happened|observed|version|environment|anything else|additional")),
)


@dataclass(frozen=True)
class Fence:
    """Its indexes are those of the lines between the marks."""

    indexes: range
    opening: str
    is_closed: bool


class Layout:
    """`lines` are the report's, without its HTML comments."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.fences = _fences(lines)
        self._fence_at = {index: fence for fence in self.fences for index in fence.indexes}
        self.sections = self._sections()

    def fence_at(self, index: int) -> Fence | None:
        return self._fence_at.get(index)

    def end_of_block(self, index: int) -> int:
        """The index after the fenced block that has this line, or after the report."""
        fence = self.fence_at(index)
        return fence.indexes.stop if fence else len(self.lines)

    def line_above(self, index: int) -> int | None:
        """The index of the nearest earlier line that has words."""
        for above in range(index - 1, max(index - 6, -1), -1):
            if self.fence_at(above):
                return None
            text = syntax.bare(self.lines[above][:2000])
            if re.sub(r"</?\w{1,9}>", "", text).strip() and not syntax.FENCE.fullmatch(text):
                return above
        return None

    def _sections(self) -> list[Section]:
        sections, current = [], Section.OTHER
        for index, line in enumerate(self.lines):
            text = "" if self.fence_at(index) or current == Section.REPLY else line[:400].strip()
            if index > 2 and _REPLY.fullmatch(text):
                current = Section.REPLY
            elif index and (heading := _HEADING.fullmatch(text)) and not text.startswith("* "):
                words = heading["plain"] or heading["marked"].partition("**:")[0]
                named = (section for section, pattern in _SECTIONS if pattern.search(words))
                current = next(named, Section.OTHER if text.startswith("#") else current)
            sections.append(current)
        return sections


def _fences(lines: list[str]) -> list[Fence]:
    fences = []
    opened: int | None = None
    for index, line in enumerate(lines):
        text = syntax.bare(line)
        if len(syntax.FENCE_MARK.findall(text)) % 2 == 0:
            continue
        if opened is None:
            opened = index
        elif syntax.indentation(line) < syntax.indentation(lines[opened]) + 4:  # a deeper one is part of a value
            end = index if syntax.FENCE.fullmatch(text) else index + 1
            fences.append(Fence(range(opened + 1, end), syntax.bare(lines[opened]), True))
            opened = None
    if opened is not None:
        fences.append(Fence(range(opened + 1, len(lines)), syntax.bare(lines[opened]), False))
    return fences
