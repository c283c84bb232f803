"""Finds the blocks of YAML in a report."""

import re

from kuberepro.drafting.findings import Piece, Reason
from kuberepro.drafting.reading import repairs, syntax
from kuberepro.drafting.reading.block_reader import Block, Start
from kuberepro.drafting.reading.syntax import MAP_KEYS, SPACES

_FIRST = re.compile(rf"""(?<![\w.])(?:apiVersion|kind):[{SPACES}]++["'“]?[\w./-]++["'”]?[{SPACES}]*+(?:#.*)?$""")


def find(lines: list[str]) -> tuple[list[Piece], list[str]]:
    """The blocks, and the report's lines with those of the blocks and of HTML comments left empty."""
    pieces: list[Piece] = []
    rest = list(lines)
    introduction = opening = ""
    fenced = commented = adjacent = False
    last_close = max((index for index, line in enumerate(lines) if "-->" in line), default=-1)
    index = 0
    while index < len(lines):
        if commented or (index <= last_close and _opens_comment(lines[index])):
            rest[index], commented = _without_comments(lines[index], commented)
        text = syntax.bare(rest[index])
        start = _start(rest, index, opening, fenced) if ":" in text else None
        if start:
            block = Block(rest, start)
            block.read()
            if "apiVersion" in block.keys or ("kind" in block.keys and len(block.keys) > 1) or block.keys & {*MAP_KEYS}:
                lead = text.removesuffix(start.text.strip()).strip()
                above = syntax.bare(rest[index - 1]) if index else ""
                pieces.append(_introduced(block, f"{introduction} {lead}".strip(), above, adjacent))
                end = block.piece.last_line = max(block.end, index + 1)
                fenced ^= sum(len(syntax.FENCE_MARK.findall(each)) for each in (lead, rest[end - 1])) % 2 == 1
                rest[index:end] = [lead] + [""] * (end - index - 1)
                index, adjacent, opening = end, True, start.opening
                continue
        if text and not text.startswith("# Source:"):
            marks = len(syntax.FENCE_MARK.findall(text))
            fenced ^= marks % 2 == 1
            if syntax.FENCE.fullmatch(text):
                introduction, opening = introduction if fenced else "", text
            elif not syntax.SEPARATOR.fullmatch(text) and (text[0] != "#" or syntax.PROMPT.match(text) or not fenced):
                introduction = opening = text[-300:]
            adjacent = False
        index += 1
    return pieces, rest


def _introduced(block: Block, introduction: str, above: str, adjacent: bool) -> Piece:
    piece = block.piece
    piece.introduction = introduction
    if adjacent:
        piece.repairs["added the '---' that is missing before this object"] = piece.line
    if syntax.is_elision(above) and above[0] != "#":
        piece.flaw = piece.flaw or Reason.ELIDED
    if syntax.TEMPLATE_OPENING.match(introduction):
        piece.flaw = piece.flaw or Reason.TEMPLATE
    return piece


def _opens_comment(line: str) -> bool:
    before, mark, _ = line.partition("<!--")
    return bool(mark) and not re.search(r'": ?"', before)  # in JSON, it is part of a value


def _without_comments(line: str, commented: bool) -> tuple[str, bool]:
    kept, position = [], 0
    while (found := line.find("-->" if commented else "<!--", position)) >= 0:
        kept.append("" if commented else line[position:found])
        position, commented = found + 3, not commented
    return "".join(kept) + ("" if commented else line[position:]), commented


def _start(lines: list[str], index: int, opening: str, fenced: bool) -> Start | None:
    depth = syntax.quote_depth(lines[index])
    line = syntax.unquoted(lines[index], depth) or ""
    text = line.strip(SPACES)
    _, key, value = syntax.entry(text.translate(repairs.PLAIN_SPACES))
    if first := _FIRST.search(line[-400:]):
        # The first line may follow a sentence, markup or a command, or have lost its own indentation.
        lead = line[: len(line) - len(first[0])]
        following = lines[index + 1] if index + 1 < len(lines) else ""
        next_depth = syntax.quote_depth(following)
        following = syntax.unquoted(following, next_depth) or ""
        next_key = syntax.entry(following.strip(SPACES).translate(repairs.PLAIN_SPACES))[1]
        if syntax.is_top_key(next_key) and not first[0].startswith(next_key) and not following.strip().startswith("-"):
            opening = f"{opening} {lead}" if lead.strip() else opening
            fenced ^= len(syntax.FENCE_MARK.findall(lead)) % 2 == 1
            return Start(index, first[0], syntax.indentation(following), next_depth, opening, fenced)
    if not text.startswith(key) or not syntax.is_top_key(key) or value.endswith(","):
        return None
    if key in ("apiVersion", "kind"):
        plausible = first is not None or "{{" in value
    else:
        # A tracker's fields, such as "type: bug", look the same, but sorted output may have keys before apiVersion.
        plausible = value[-1] in "}]" or (key < "apiVersion" and " " not in value) if value else key != "description"
    return Start(index, text, syntax.indentation(line), depth, opening, fenced) if plausible else None
