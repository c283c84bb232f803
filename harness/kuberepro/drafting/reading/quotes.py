"""Separates what a report quotes as output from what it says in its own words."""

import re
from collections.abc import Iterator

from kuberepro.drafting.findings import Command, Quote, Section, ShownFile
from kuberepro.drafting.reading import files as shown_files
from kuberepro.drafting.reading import syntax
from kuberepro.drafting.reading.layout import Layout

MAX_QUOTES = 1000

_SAYS_EXPECTED = re.compile(r"(?i)(?<!un)(?<!not )(?<!as )\b(?:expect\w*|should|desired|correct(?:ly)?|works)\b")
_SAYS_ACTUAL = re.compile(r"(?i)\b(?:actual\w*|instead|but|however|fails?|errors?)\b")
_SPAN = re.compile(r'`([^`]{8,400})`|"([^"]{12,400})"|“([^”]{12,400})”|\{\{([^{}]{8,400})\}\}')
_PRINTED = re.compile(r"(?:[Ee]rror|ERROR|Warning|panic|fatal|FATAL)\b ?[:=(]|Error from server|The \w+ \"|[EWF]\d{4} ")
_OF_VERSIONS = re.compile(r"(?i)version\.(?:Build)?Info|(?:client|server|kustomize) version:|\{Version:")


def split(layout: Layout, commands: list[Command], files: list[ShownFile]) -> tuple[list[Quote], str]:
    """The quoted output, and the prose."""
    inputs: set[int] = set()
    printed: set[int] = set()
    for command in (each for each in commands if not each.is_inline):
        inputs.update(range(command.line, command.output.start))
        printed.update(command.output)
    for file in files:
        lines = file.lines
        is_output = not file.path and is_printed(layout, file)
        (printed if is_output else inputs).update(lines)
    typed = {command.text for command in commands}
    quotes: list[Quote] = []
    prose = []
    for index, line in enumerate(layout.lines):
        text = syntax.bare(line[:2000])
        if index + 1 in inputs or not text or _OF_VERSIONS.search(text) or syntax.FENCE.fullmatch(text):
            continue
        if index + 1 in printed or layout.fence_at(index) or _PRINTED.match(text):
            found = [text]
        else:
            prose.append(text)
            found = [each for each in _spans(text) if each not in typed]
        if len(quotes) < MAX_QUOTES:
            quotes += [Quote(index + 1, each, _is_expected(layout, index)) for each in found]
    return quotes, "\n".join(prose)


def is_printed(layout: Layout, block: ShownFile) -> bool:
    """Whether a block with no name is output, real or hoped for."""
    is_described = bool(re.match(r"[A-Z][\w ]{1,30}:", block.text)) and "apiVersion" not in block.text
    return (
        is_described
        or shown_files.introduces_output(block.introduction)
        or layout.sections[block.line - 1] == Section.EXPECTED
    )


def _spans(text: str) -> Iterator[str]:
    for span in _SPAN.finditer(text):
        if " " in (quoted := span[span.lastindex or 0].strip()):
            yield quoted


def _is_expected(layout: Layout, index: int) -> bool:
    fence = layout.fence_at(index)
    above = layout.line_above(fence.indexes.start - 1) if fence else index
    sentence = "" if above is None else layout.lines[above][-300:].rpartition(". ")[2]
    if _SAYS_ACTUAL.search(sentence) and not _SAYS_EXPECTED.search(sentence):
        return False
    is_hoped_for = bool(_SAYS_EXPECTED.search(sentence)) and not _SAYS_ACTUAL.search(sentence)
    return is_hoped_for or layout.sections[index] == Section.EXPECTED
