"""Finds JSON, and YAML in braces, wherever it is: on lines of its own, in a sentence or in a command."""

import re

from kuberepro.drafting.findings import Piece, Reason
from kuberepro.drafting.reading import repairs, syntax

_UNCLOSED = "its braces never close"
_OPENING = re.compile(r"""\{\s*+(?:["“”][\w$./-]++["“”]\s*+:|(?:apiVersion|kind|metadata):\s)""")
_STRING = r""""(?:[^"\\\n]|\\.)*+"?"""
_TOKEN = re.compile(rf"{_STRING}|[{{}}]")
_OF_KUBERNETES = re.compile(r"""\b(?:apiVersion|kind|metadata|spec)["“”]?\s*+:""")
_ELISION = re.compile(r"\.\.\.|…|<snip")
_STRING_OR_SPACES = re.compile(rf"({_STRING})|[{syntax.SPACES}]++")
_SURROGATES = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)


def find(lines: list[str]) -> tuple[list[Piece], list[str]]:
    """The outermost pairs of braces that look like Kubernetes, and the lines without them."""
    text = "\n".join(syntax.unquoted(line, syntax.quote_depth(line)) or "" for line in lines)
    closings = _closings(text)
    pieces: list[Piece] = []
    rest = []
    position = copied = counted = 0
    line = 1
    while opening := _OPENING.search(text, position):
        start = opening.start()
        end = closings.get(start)
        position = end or opening.end()
        if not _OF_KUBERNETES.search(text, start, position):
            continue
        line, counted = line + text.count("\n", counted, start), start
        if not end and pieces and pieces[-1].line == line and pieces[-1].flaw == _UNCLOSED:
            continue
        before = [each for each in text[max(copied, start - 300) : start].split("\n") if each.strip(" [")]
        introduction = next((each for each in reversed(before) if not syntax.FENCE.fullmatch(each.strip())), "")
        piece = Piece(line, text[start:position], introduction)
        pieces.append(_repaired(piece) if end else Piece(line, text[start : start + 300], flaw=_UNCLOSED))
        pieces[-1].last_line = line + text.count("\n", start, position)
        if syntax.quote_depth(lines[line - 1]):
            piece.repairs[repairs.MARKS_REPAIR] = line
        rest += [text[copied:start], "\n" * text.count("\n", start, position)]
        copied = position
    return pieces, "".join([*rest, text[copied:]]).split("\n")


def _closings(text: str) -> dict[int, int]:
    """Where each brace is closed. One pass serves them all, however many are never closed."""
    closings: dict[int, int] = {}
    position = 0
    while opening := _OPENING.search(text, position):
        open_braces = []
        for token in _TOKEN.finditer(text, opening.start()):
            position = token.end()
            if token[0] == "{":
                open_braces.append(token.start())
            elif token[0] == "}":
                closings[open_braces.pop()] = position
                if not open_braces:
                    break
    return closings


def _repaired(piece: Piece) -> Piece:
    text = piece.text
    if re.search("[“”]", re.sub(_STRING, "", text)):
        text = re.sub("[“”„]", '"', text)
        piece.repairs[repairs.QUOTES_REPAIR] = piece.line
    outside = re.sub(_STRING, '""', text)
    if outside != outside.translate(repairs.PLAIN_SPACES):
        piece.repairs[repairs.SPACES_REPAIR] = piece.line
    if "last-applied-configuration" in piece.introduction[-60:]:
        piece.flaw = "it is the last-applied annotation in describe output"
    elif syntax.GO_TEMPLATE.search(text):
        piece.flaw = Reason.TEMPLATE
    elif _ELISION.search(outside):
        piece.flaw = Reason.ELIDED
    # YAML has no surrogate pairs, which is how JSON may write an emoji.
    text = _SURROGATES.sub(
        lambda pair: bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be") if pair[1] else pair[0], text
    )
    piece.text = _STRING_OR_SPACES.sub(lambda match: match[1] or " ", text)
    return piece
