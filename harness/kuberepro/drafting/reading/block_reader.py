"""Follows one block of YAML from its first line to its last, which in a report nothing need mark."""

import html
import re
from dataclasses import dataclass

from kuberepro.drafting.findings import Piece, Reason
from kuberepro.drafting.reading import repairs, syntax
from kuberepro.drafting.reading.syntax import IDENTITY_KEYS, MAP_KEYS, SPACES, TOP_KEYS

_JIRA_END = re.compile(r"\{(?:code|noformat)\}")
_HTML_END = re.compile(r"</(?:code|pre)>")
_TICKS_END = re.compile(r"(?<!`)`{3,}+\s*+$")
_TICK_END = re.compile(r"`\s*+$")
_STRING_END = re.compile("'")
_ECHO_END = re.compile(r"""["'] *+(?:\| *(?:kubectl|oc|k)\b|> ?\S+$)""")
_CLOSED = re.compile(r""""(?:[^"\\]|\\.)*+".*|'(?:[^']|'')*+'.*|[\[{].*[\]}](?: +#.*)?""")


@dataclass(frozen=True)
class Start:
    index: int
    text: str  # the first line, from its key on
    column: int
    depth: int  # of quotation
    opening: str  # the markup or command that opens the block
    fenced: bool


class Block:
    """After `read`, `piece` has the YAML at column 0, and `end` is the index of the first line that is not its own."""

    def __init__(self, lines: list[str], start: Start) -> None:
        self.piece = Piece(start.index + 1)
        self.end = start.index
        self.keys: set[str] = set()
        self._source = lines
        self._start = start
        self._in_html = "<pre" in start.opening or "<code" in start.opening
        self._lines: list[str] = []
        self._bullets: list[int] = []
        self._moved: dict[int, int] = {}  # from the column that bullets are drawn at to the one they belong at
        self._index = start.index
        self._top = ""  # the latest top-level key
        self._children = ""  # what that key holds so far: "", "value", "items" or "maps"
        self._last = (0, False)  # the column of the latest key, and whether it waits for a nested value
        self._gap = False  # a blank line came last
        self._inside: int | None = None  # the column of the key whose scalar or brackets go on over several lines
        self._opener = ""  # the first character of that key's value
        self._literal = False
        self._margin = 0

    def read(self) -> None:
        kept = 0
        for self._index in range(self._start.index, len(self._source)):  # noqa: B020
            line = self._line(self._index)
            if line is None:
                break
            line, closed = self._without_closing(line)
            if line.strip(SPACES):
                if not self._take(html.unescape(line) if self._in_html else line):
                    break
                if self._inside is not None or not line.lstrip(SPACES).startswith("#") or self.piece.flaw:
                    self.end, kept, self._gap = self._index + 1, len(self._lines), False
            else:
                self._lines.append("")
                self._gap = True
            if closed:
                break
        del self._lines[kept:]
        repairs.align_bullets(self._lines, self._bullets)
        if self._start.depth:
            self._note([repairs.MARKS_REPAIR], self.piece.line)
        self.piece.text = "\n".join(self._lines) + "\n"

    def _line(self, index: int) -> str | None:
        if index == self._start.index:
            return " " * self._start.column + self._start.text
        return syntax.unquoted(self._source[index], self._start.depth) if index < len(self._source) else None

    def _without_closing(self, line: str) -> tuple[str, bool]:
        """Markup may close on the manifest's last line."""
        opening = self._start.opening.rstrip()
        in_text = self._inside is not None and syntax.indentation(line) > self._start.column + self._inside
        endings = [
            (_JIRA_END, "{" in line),
            (_HTML_END, self._in_html),
            (_TICKS_END, "```" in line and not (in_text and line.strip().startswith("```"))),
            (_TICK_END, opening.endswith("`") and not opening.endswith("``") and line.count("`") == 1),
            (_ECHO_END, "echo" in opening),
            (_STRING_END, opening.endswith("<<< '") and line.count("'") == 1),
        ]
        if (
            "@" in line
            and not in_text
            and (glued := syntax.GLUED_PROMPT.search(line))
            and line[: glued.start()].strip()
        ):
            # Where a word runs into the user's name, only another prompt tells where the name starts.
            user, at, host = glued[0].partition("@")
            known = re.match(r"\[?[\w.-]+(?=@)", self._start.opening)
            if user[0] == "[" or (known and user.endswith(user := known[0])):
                self._note(["removed a shell's prompt from the end of this line"])
                return line[: glued.end() - len(user + at + host)], True
        for pattern, applies in endings:
            if applies and (match := pattern.search(line)):
                return line[: match.start()], True
        return line, False

    def _note(self, made: list[str], line: int = 0) -> None:
        for repair in made:
            self.piece.repairs.setdefault(repair, line or self._index + 1)

    def _flaw(self, reason: str) -> bool:
        self.piece.flaw = self.piece.flaw or reason
        return True

    def _take(self, line: str) -> bool:
        column = syntax.indentation(line) - self._start.column
        if syntax.GO_TEMPLATE.search(line) and (column > 0 or syntax.entry(line.strip())[1] in TOP_KEYS):
            self._flaw(Reason.TEMPLATE)
        if self._inside is not None and self._take_continuation(line, column):
            return True
        self._inside = None
        text, made = repairs.structure(line.strip(SPACES))
        dashes, key, value = syntax.entry(text)
        if text.startswith("#"):
            if text.startswith("##") and self._gap and column <= 0 and not self._start.fenced:
                return False  # a Markdown heading
            if syntax.is_elision(text) and not (self._gap and column <= 0 and not self._start.fenced):
                self._flaw(Reason.ELIDED)
            self._lines.append("")
            return not (syntax.PROMPT.match(text) and column <= 0) or self._goes_on()
        if text == "..." and column == 0 and self._ends_document():
            return False
        # Jira writes {{code}} in prose, with no space or dash inside the braces.
        if syntax.is_elision(text[dashes:]) or text.startswith(("{{ ", "{{-") if column <= 0 else "{{"):
            if self._gap and column <= 0 and not self._start.fenced and not self._goes_on():
                return False
            return self._flaw(Reason.TEMPLATE if text.startswith("{{") else Reason.ELIDED)
        if repairs.BULLETS_REPAIR in made:
            column = self._bullet_column(column)
        if not self._belongs(text, column, dashes, key, value):
            self._check_cut(text, column)
            if key and column >= 0 and key not in IDENTITY_KEYS and not (self._gap and key[0].isupper()):
                self._note(["ended an object before this line, which has a colon but reads as prose"])
            return False
        self._note(repairs.spacing(line) + made)
        if repairs.BULLETS_REPAIR in made:
            self._bullets.append(len(self._lines))
        self._lines.append(" " * column + text)
        self._remember(column, dashes, key, value)
        return True

    def _bullet_column(self, column: int) -> int:
        """A rendered page may draw a nested list's bullets at the margin."""
        key_column, waiting = self._last
        if waiting and 0 <= column <= key_column:
            self._moved[column] = key_column
        return self._moved.get(column, column)

    def _take_continuation(self, line: str, column: int) -> bool:
        assert self._inside is not None
        if column <= self._inside and (self._literal or column < 0 or line.lstrip(SPACES)[0] not in "]}\"'"):
            return False
        self._margin = self._margin or column
        margin = min(column, self._margin) if self._literal else column
        text = repairs.scalar_text(line, self._start.column + margin)
        self._note(repairs.spacing(line[: len(line) - len(text)] + text.strip()[:1]))
        if self._opener in "[{" and syntax.is_elision(text.strip(" ,")):
            self._flaw(Reason.ELIDED)
        self._lines.append(" " * margin + text)
        return True

    def _remember(self, column: int, dashes: int, key: str, value: str) -> None:
        if column == 0 and not dashes:
            self.keys.add(key)
            self._top, self._children = key, "value" if value else ""
        elif not self._children:
            self._children = "value" if column else "maps" if key else "items"
        self._last = column + dashes, not value or (value[0] in "&!" and " " not in value)
        if value.startswith("{{"):
            self._flaw(Reason.TEMPLATE)
        elif syntax.is_elision(value.partition(" #")[0]) and not self._is_secret_value():
            self._flaw(Reason.ELIDED)
        self._opener, self._literal = value[:1], bool(syntax.BLOCK_SCALAR.fullmatch(value))
        if self._literal or (value.startswith(tuple("\"'[{")) and not _CLOSED.fullmatch(value)):
            self._inside, self._margin = column + (dashes if key else max(dashes - 2, 0)), 0
            if self._literal and (stated := re.search(r"[|>][-+]?(\d)", value)):
                self._margin = self._inside + int(stated[1])

    def _is_secret_value(self) -> bool:
        """Reporters blank these themselves, and they are replaced anyway."""
        return self._top in ("data", "stringData") and "kind: Secret" in self._lines[:4] and bool(self._last[0])

    def _belongs(self, text: str, column: int, dashes: int, key: str, value: str) -> bool:
        if column < 0 or syntax.FENCE.fullmatch(text) or syntax.SEPARATOR.fullmatch(text):
            return False
        if self.piece.flaw == Reason.FLATTENED:
            return bool(dashes or syntax.FIELD_NAME.fullmatch(key)) and not (key == "apiVersion" and not dashes)
        if column == 0 and dashes:
            sentence = self._gap and not (syntax.FIELD_NAME.fullmatch(key) if self._children == "maps" else key == "")
            return self._children != "value" and not (self._children and sentence)
        if column == 0:
            return self._is_own_key(key, value)
        last_column, waiting = self._last
        if waiting or dashes:
            return waiting or not self._gap or column <= last_column
        if self._gap and not self._start.fenced:
            return bool(key) and column <= last_column and not (key[0].isupper() and syntax.PROSE_KEY.fullmatch(key))
        return bool(key) or column > last_column - 2 * (self._lines[-1].lstrip()[:1] == "-")

    def _is_own_key(self, key: str, value: str) -> bool:
        if not self.keys:
            return True
        if key in self.keys:
            return key not in IDENTITY_KEYS and not self._gap and not (key in MAP_KEYS and _is_words(value, 1))
        if key in ("apiVersion", "kind") and not self.keys & {*IDENTITY_KEYS} and (self._gap or not self._children):
            return False  # what came before is a fragment of something else
        if key == "kind" and "metadata" not in self.keys and "name" in self.keys:
            return False  # what came before is a Chart.yaml
        if syntax.is_top_key(key):
            return not (key in MAP_KEYS and _is_words(value, 1))
        if not syntax.FIELD_NAME.fullmatch(key):
            return False
        if self._top in ("metadata", "spec", "data", "stringData") and not self._children and not self._gap:
            return self._flaw(Reason.FLATTENED)
        # An unknown field may be the bug, so it takes more to doubt one where markup or a heredoc marks the end.
        open_ended = not self._start.fenced and "<<" not in self._start.opening
        plain_words = key.isalpha() and key.islower() and _is_words(value, 1) and not value.isdecimal()
        doubtful = syntax.PROSE_KEY.fullmatch(key) or _is_words(value, 3) or (open_ended and (self._gap or plain_words))
        return self._goes_on() if doubtful else bool(value) or self._has_children()

    def _following(self) -> tuple[int, str]:
        """The column and text of the next line, which are -1 and nothing if it is blank."""
        line = self._line(self._index + 1) or ""
        return (syntax.indentation(line) - self._start.column, line.strip(SPACES)) if line.strip() else (-1, "")

    def _has_children(self) -> bool:
        column, text = self._following()
        return (column > 0 and not text.startswith(("apiVersion:", "kind:"))) or (column == 0 and text[:2] == "- ")

    def _goes_on(self) -> bool:
        """Whether the next line is plainly more of this object."""
        column, text = self._following()
        key = syntax.entry(text)[1]
        if column > 0:
            return bool(syntax.FIELD_NAME.fullmatch(key)) and key not in IDENTITY_KEYS
        return column == 0 and key in TOP_KEYS - self.keys

    def _ends_document(self) -> bool:
        """Three dots are YAML's own end mark only among documents that use its start mark too."""
        before = syntax.bare(self._source[self._start.index - 1]) if self._start.index else ""
        return "---" in (before, self._following()[1]) and not self._goes_on()

    def _check_cut(self, text: str, column: int) -> None:
        """An object that goes on after a line that is not YAML must not be taken for its first half."""
        if text.startswith("- ") and self._last[1]:
            self._flaw(Reason.FLATTENED)
        if self._gap or syntax.FENCE.fullmatch(text) or syntax.SEPARATOR.fullmatch(text) or syntax.PROMPT.match(text):
            return
        if column == -self._start.column in (-1, -2) and text[0] in "+-":
            self._flaw(Reason.DIFF)
        elif column < 0 and text[-1] == ":" and text[:-1] in {*MAP_KEYS} - self.keys:
            self._flaw(f"line {self._index + 1} is indented less than its first line")
        elif column > 0 or (self._goes_on() and syntax.entry(text)[1] not in self.keys and text[-1] != ":"):
            self._flaw(f"line {self._index + 1} breaks it; was a long line wrapped?")


def _is_words(value: str, count: int) -> bool:
    return value[:1].isalnum() and value != "null" and len(value.partition(" #")[0].split()) >= count
