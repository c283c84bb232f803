"""Undoes what trackers, editors and mail programs do to a line of YAML. Each function says what it changed."""

import re

from kuberepro.drafting.reading import syntax
from kuberepro.drafting.reading.syntax import BULLETS, ODD_SPACES, SPACES

SPACES_REPAIR = "replaced non-breaking spaces with ordinary ones"
TABS_REPAIR = "read each tab in the indentation as two spaces; check the nesting"
BULLETS_REPAIR = "replaced bullets with dashes"
QUOTES_REPAIR = "replaced typographic quotes with plain ones"
ARROW_REPAIR = "removed a remark that points at this line with an arrow"
EMPHASIS_REPAIR = "removed the asterisks of Markdown emphasis"
MARKS_REPAIR = "removed the '>' that quotes or prompts each line"

PLAIN_SPACES = str.maketrans(ODD_SPACES, " " * len(ODD_SPACES))
PLAIN_QUOTES = str.maketrans("“”„\u2018\u2019", '"""\'\'')

_STRING_OR_GAP = re.compile(
    rf""""(?:[^"\\]|\\.)*+"?|(?<!\w)'[^']*+'?|(?:(?<=[:,\[{{])|(?<=^[-{BULLETS}]))([{SPACES}]++)"""
)
_ARROW = re.compile(r"""(?<= )(?:<-{2,}+|<={2,}+|<{3,}+)[^"'<]*+$""")
# Only an alias can begin with an asterisk. Stars beside a slash are a glob, and quoted ones are text.
_EMPHASIS = re.compile(
    r""""[^"]*+"|'[^']*+'|(?<![/*])\*\*(?P<strong>[^\s*/][^*]{0,200}+)(?<![\s/])\*\*(?![/*])"""
    r"|(?:^|(?<=: )|(?<=- ))\*(?P<slanted>[\w\"'][^*]{0,200}+)(?<![\s/.])\*(?= *+(?:#.*)?$)"
)
_CURLY = re.compile(
    "(?:^|(?<=[ \\[{,]))(?:[“”„][^“”„\"]*+[“”\"]|[\u2018\u2019][^\u2018\u2019']*+[\u2018\u2019'])(?= *+(?:$|[,:\\]}#]))"
)


def structure(text: str) -> tuple[str, list[str]]:
    """A line that is outside any block scalar, given without its indentation."""
    made = []
    if "<" in text and (arrow := _ARROW.search(text)) and "#" not in text[: arrow.start()]:
        text = text[: arrow.start()].rstrip()
        made.append(ARROW_REPAIR)
    if "*" in text and text[0] != "#" and (plain := without_emphasis(text)) != text:
        text = plain
        made.append(EMPHASIS_REPAIR)
    if text.isascii() and text[0] != "*":
        return text, made
    spaced = _STRING_OR_GAP.sub(lambda match: match[0].translate(PLAIN_SPACES) if match[1] else match[0], text)
    if spaced != text:
        made.append(SPACES_REPAIR)
    if spaced[0] in BULLETS and spaced[1:2] in (" ", "\t"):
        spaced = f"- {spaced[1:].lstrip()}"
        made.append(BULLETS_REPAIR)
    value = syntax.entry(spaced)[2]
    # Quotes inside a sentence are part of the value, and stay.
    if value.startswith(tuple("“”„\u2018\u2019[{")):
        plain = _CURLY.sub(lambda match: _requoted(match[0]), value)
        if plain != value:
            spaced = spaced.removesuffix(value) + plain
            made.append(QUOTES_REPAIR)
    return spaced, made


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(lambda match: match["strong"] or match["slanted"] or match[0], text)


def _requoted(quoted: str) -> str:
    mark = quoted[0].translate(PLAIN_QUOTES)
    return mark + quoted[1:-1] + mark


def spacing(line: str) -> list[str]:
    """The repairs that it takes to make the line's indentation and its end ordinary spaces."""
    lead = line[: len(line) - len(line.lstrip(SPACES))]
    needed = []
    if lead.strip(" \t") or line[-1] in ODD_SPACES:
        needed.append(SPACES_REPAIR)
    if "\t" in lead:
        needed.append(TABS_REPAIR)
    return needed


def scalar_text(line: str, margin: int) -> str:
    """A line of a block scalar without its margin. Past the margin, tabs are content."""
    position = column = 0
    while column < margin and position < len(line) and line[position] in SPACES:
        column += 2 if line[position] == "\t" else 1
        position += 1
    rest = line[position:]
    lead = len(rest) - len(rest.lstrip(SPACES))
    return rest[:lead].translate(PLAIN_SPACES) + rest[lead:]


def align_bullets(lines: list[str], bullets: list[int]) -> None:
    """A rendered page indents what follows a bullet more deeply than the bullet's own text."""
    for index in reversed(bullets):
        column = syntax.indentation(lines[index])
        end = index + 1
        while end < len(lines) and (not lines[end].strip() or syntax.indentation(lines[end]) > column):
            end += 1
        depths = [syntax.indentation(line) for line in lines[index + 1 : end] if line.strip()]
        _, key, value = syntax.entry(lines[index].lstrip())
        if not depths or not key:
            continue
        has_children = not value or syntax.BLOCK_SCALAR.fullmatch(value)
        if (excess := min(depths) - column - 2) > 0 and not (has_children and depths[0] == min(depths)):
            lines[index + 1 : end] = [line[excess:] for line in lines[index + 1 : end]]
