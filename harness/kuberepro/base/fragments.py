"""Finds pieces of known values in a text, however they were escaped, quoted, indented or wrapped.

Both are compared by their letters and digits alone.
"""

import base64
import re

from kuberepro.base.vocabulary import is_ordinary

_PIECE = 10  # letters and digits
_SHORTEST = 6  # a shorter value would be found inside ordinary words
_LARGE = 4096  # of a longer value, not every piece is kept, so only a longer match is sure to be found

_ESCAPE = r"\\+(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|[0-3][0-7]{2}|[abfnrtv])|%[0-9a-fA-F]{2}|&#?\w{2,6};"
_ESCAPE_OR_RUN = re.compile(rf"{_ESCAPE}|([A-Za-z0-9]+)")
_RUN = re.compile("[A-Za-z0-9]+")


class Fragments:
    def __init__(self) -> None:
        self._pieces: dict[int, set[str]] = {}  # by length

    def add(self, value: str) -> None:
        content = value.encode(errors="replace")
        # Inside a larger text, base64 depends on the value's offset, and its first and last letters on the neighbours.
        encoded = [base64.b64encode(content[offset:]).decode().rstrip("=")[:-1] for offset in range(3)]
        for form in (value, *encoded, content.hex()):
            for letters in {"".join(_RUN.findall(form)).lower(), _letters(form)}:
                size = min(len(letters), _PIECE * 2 if form == content.hex() else _PIECE)
                if size >= (_SHORTEST if form == value else _PIECE):
                    starts = range(0, len(letters) - size + 1, _PIECE if len(letters) > _LARGE else 1)
                    self._pieces.setdefault(size, set()).update(letters[at : at + size] for at in starts)

    def hide(self, text: str, replacement: str) -> str:
        """The text with the replacement for each stretch that is part of a value."""
        if not self._pieces:
            return text
        letters, hidden = _letters(text), set[int]()
        for size, pieces in self._pieces.copy().items():
            for start in range(len(letters) - size + 1):
                if letters[start : start + size] in pieces:
                    hidden.update(range(start, start + size))
        if not hidden:
            return text
        parts: list[str] = []
        position, copied, was_hidden = 0, 0, False
        for run in (match for match in _ESCAPE_OR_RUN.finditer(text) if match[1]):
            covered = [index in hidden for index in range(position, position + len(run[1]))]
            position += len(run[1])
            is_hidden = any(covered) and not (is_ordinary(run[1]) and not all(covered))
            if is_hidden:
                parts += [] if was_hidden else [text[copied : run.start()], replacement]
                copied = run.end()
            was_hidden = is_hidden
        return "".join([*parts, text[copied:]])


def _letters(text: str) -> str:
    return "".join(_ESCAPE_OR_RUN.findall(text)).lower()
