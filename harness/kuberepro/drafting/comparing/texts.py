"""Compares what two builds have printed, and finds the parts that tell them apart every time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

MASK = "\u2026"
MAX_LINES = 3000

_NOISE = re.compile(
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*Z?|\b0x[0-9a-f]+\b"
    r"|\b[IWEF]\d{4} [\d:.]+ +\d+ \S+\]|(?:\w{3},? +){1,2}\d+ (?:\w{3} \d{4} )?\d\d:\d\d:\d\d(?: [\d+-]+)?"
    r"|\b\d+(?:\.\d+)?(?:ms|[smhd])(?:\d+[smh])?\b|(?<![\w.])/(?:tmp|private|var/folders|home|root|Users)/\S+|\b\d+(?:\.\d+){3}(?::\d+)?\b"
    r"|(?<=-)[bcdfghjklmnpqrstvwxz2456789]{5}\b|(?<=resourceVersion: )\S+|\bkr-[a-z0-9-]+-[0-9a-f]{6}\b"
)
# Releases differ in whether they print these, and nothing depends on it.
_MEANINGLESS = re.compile(r"""\s*"?creationTimestamp"?: null,?|\s*(?:---)?""")


def masked(text: str) -> str:
    """The text with a mask over what is new each time, such as times, addresses and the case's namespace."""
    return _NOISE.sub(MASK, text)


@dataclass(frozen=True)
class Printed:
    """One stream of one build, in each of its tries."""

    tries: tuple[str, ...]

    @cached_property
    def lines(self) -> list[str]:
        """Those of the first try, masked. A line that another try lacks is only a mask."""
        first, *others = ([masked(line) for line in each.split("\n")[:MAX_LINES]] for each in self.tries)
        in_all = set(first).intersection(*others)
        return [line if line in in_all else MASK for line in first]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")

    def always_has(self, part: str) -> bool:
        return all(part in each for each in self.tries)

    def never_has(self, part: str) -> bool:
        return not any(part in each for each in self.tries)

    def steady_part(self) -> str | None:
        """Something that it prints every time, which a program that does nothing would not."""
        pieces = (piece.strip() for line in self.lines for piece in line.split(MASK))
        return next((each[:200] for each in pieces if len(each) > 5 and self.always_has(each)), None)


@dataclass(frozen=True)
class Change:
    """A stretch of lines in which two builds differ. `parts` has, for each, a text that only it prints."""

    lines: tuple[list[str], list[str]]
    parts: tuple[str | None, str | None]
    own_lines: tuple[list[str], list[str]]  # those of `lines` that the other build prints nowhere


def changes(old: Printed, new: Printed) -> Iterator[Change]:
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old.lines, new.lines).get_opcodes():
        sides = [
            [line for line in lines if not _MEANINGLESS.fullmatch(line)]
            for lines in (old.lines[old_start:old_end], new.lines[new_start:new_end])
        ]
        if tag == "equal" or MASK in (*sides[0], *sides[1]) or sides[0] == sides[1]:
            continue
        parts = telling_part(old, new, range(old_start, old_end)), telling_part(new, old, range(new_start, new_end))
        if any(parts):
            own = (
                [line for line in sides[0] if line not in new.lines],
                [line for line in sides[1] if line not in old.lines],
            )
            yield Change((sides[0], sides[1]), parts, own)


def telling_part(own: Printed, other: Printed, changed: range) -> str | None:
    """A steady text from these lines, with their neighbours if need be, that the other build never prints."""
    for margin in range(4):
        for index in [index for index in changed if not _MEANINGLESS.fullmatch(own.lines[index])][:20] or [
            changed.start
        ]:
            window = own.lines[max(index - margin, 0) : index + margin + bool(changed)]
            joined = "\n".join(window)
            # With its line breaks, a line is no longer part of a longer one.
            for text in (joined.strip(), f"{joined.lstrip()}\n", f"\n{joined}\n"):
                for piece in sorted(text.split(MASK), key=len, reverse=True):
                    for part in (piece[:200], piece[-200:], piece[:1000]):
                        if len(part.strip()) > 3 and own.always_has(part) and other.never_has(part):
                            return part
    return None
