"""Cuts a text that may hold a secret, in any encoding, down to the words that are known not to be one."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path

MASK = "***"

_WORD = re.compile(r"[^\W_]+")
_SEPARATOR = re.compile(r"(\s+|\\[nt])")  # also as JSON writes them
_REAL_WORD = 4  # letters; a dump is made of shorter ones
_MOST_NUMBERS = 6  # in a line; a dump has more
_MOST_DIGITS = 3


@cache
def _ordinary_words() -> frozenset[str]:
    """Those of our own messages, and of the usual messages of kubectl, Helm, Terraform and controllers."""
    return frozenset(Path(__file__).with_name("ordinary_words.txt").read_text().split())


def is_ordinary(word: str) -> bool:
    return word.lower() in _ordinary_words()


class Vocabulary:
    def __init__(self, public_texts: Iterable[str]) -> None:
        """The ordinary words, and those of texts that are stored anyway."""
        self._words = _ordinary_words() | {word.lower() for text in public_texts for word in _WORD.findall(text)}

    def keep_known(self, text: str) -> str:
        """The text with each unknown word masked, and without the lines that are mostly unknown."""
        lines: list[str] = []
        for is_kept, group in groupby(map(self._line, text.split("\n")), lambda line: line is not None):
            found = list(group)
            lines += [line or "" for line in found] if is_kept else [f"[{len(found)} line(s) withheld]"]
        return "\n".join(lines)

    def _line(self, line: str) -> str | None:
        if not line.strip():
            return ""
        parts = _SEPARATOR.split(line)
        numbers = sum(word.isdecimal() for word in _WORD.findall(line))
        known = {part: self._is_known(part, numbers <= _MOST_NUMBERS) for part in parts[::2] if part}
        words = (word for part, is_known in known.items() if is_known for word in _WORD.findall(part))
        has_real_word = any(len(word) >= _REAL_WORD and word.isalpha() for word in words)
        if not has_real_word or sum(known.values()) < len(known) / 2:
            return None
        return "".join(part if known.get(part, True) else MASK for part in parts)

    def _is_known(self, token: str, small_numbers: bool) -> bool:
        words = _WORD.findall(token)
        if not words:
            return len(set(token)) <= 2
        return all(
            word.lower() in self._words or (small_numbers and word.isdecimal() and len(word) <= _MOST_DIGITS)
            for word in words
        )
