"""Splits a command line as a shell would. Nothing is expanded, and nothing is run."""

import re
import shlex
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?x) (?P<comment>\#[^\n]*+)
           | (?P<operator>\d?>&\d|&&|\|\||<<<|<<-?|&>|\d?>>?|[|;&<()])
           | (?P<word>(?:'[^']*+'|"(?:[^"\\]|\\[\s\S])*+"|\\[\s\S]|[^\s'"\\|;&<>()])++)
           | (?P<unclosed>['"\\])"""
)
_SINGLE_QUOTED = re.compile(r"""("(?:[^"\\]|\\[\s\S])*+")|'[^']*+'|\\[\s\S]""")
_EXPANSION = re.compile(r"\$[\w{(@*#?!$'-]|`")
_PATTERN = re.compile(r"^~|\*")


@dataclass
class Part:
    """One program with its arguments."""

    words: list[str] = field(default_factory=list)
    joined_by: str = ""  # the operator before it, such as `|`
    redirections: list[tuple[str, str]] = field(default_factory=list)  # each operator with its word
    expansion: str = ""  # the first word that a shell would replace by something else

    @property
    def program(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def appends(self) -> bool:
        return bool(self.target(">>")) or (self.program == "tee" and "-a" in self.words)

    def target(self, *operators: str) -> str | None:
        return next((word for operator, word in self.redirections if operator in operators), None)


def split(line: str) -> list[Part] | None:
    """The programs of the line. None if a quote is not closed."""
    parts, waiting = [Part()], ""
    for token in _TOKEN.finditer(line.replace("\\\n", "")):
        part, text = parts[-1], token[0]
        if token["unclosed"]:
            return None
        if token["word"]:
            if _EXPANSION.search(_SINGLE_QUOTED.sub(r"\1", text)) or _PATTERN.search(_SINGLE_QUOTED.sub("", text)):
                part.expansion = part.expansion or text
            word = "".join(shlex.split(text))
            if waiting:
                part.redirections.append((waiting, word))
            else:
                part.words.append(word)
            waiting = ""
        elif token["operator"]:
            if waiting or ">&" in text:
                part.redirections.append((waiting or text, ""))
            waiting = text if re.search("[<>]$|-$", text) else ""
            if not waiting and ">&" not in text:
                parts.append(Part(joined_by=text))
    if waiting:
        parts[-1].redirections.append((waiting, ""))
    return parts[:-1] if parts[-1] == Part(joined_by=";") else parts


def heredoc_delimiter(parts: list[Part]) -> str | None:
    return next(filter(None, (part.target("<<", "<<-") for part in parts)), None)
