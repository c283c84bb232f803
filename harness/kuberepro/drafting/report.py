"""From a report's bytes to its objects, files, commands and versions, with no secret left in any of them."""

import re
import textwrap
from dataclasses import dataclass

from kuberepro.base.errors import BadInput
from kuberepro.drafting.findings import Command, Found, Note, Piece, Quote, Reason, Section, ShownFile
from kuberepro.drafting.reading import (
    blocks,
    braces,
    file_texts,
    files,
    metadata,
    quotes,
    secret_shapes,
    transcript,
    unused,
)
from kuberepro.drafting.reading.layout import Layout
from kuberepro.drafting.reading.objects import ChosenObjects
from kuberepro.drafting.reading.secrecy import Censor

MAX_BYTES = 8 * 2**20
MAX_FILES = 200

_INVISIBLE = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]|[\u200b\ufeff]")


@dataclass(frozen=True)
class Report:
    title: str
    links: list[str]
    versions: dict[str, str]
    objects: list[Found]
    files: list[ShownFile]  # with a name or without, but none that is output
    commands: list[Command]
    quotes: list[Quote]
    prose: str
    printed_lines: set[int]  # those that are output, by number
    sections: list[Section]  # of each line
    repairs: list[Note]
    left_out: list[Note]

    @property
    def lines_of_files_and_commands(self) -> list[int]:
        return [each.line for each in self.files] + [each.line for each in self.commands]

    def section_at(self, line: int) -> Section:
        return self.sections[min(line, len(self.sections)) - 1]


def read(content: bytes, name: str) -> Report:
    text = _decode(content, name)
    lines = [_INVISIBLE.sub("", line) for line in text.split("\n")]
    in_blocks, outside_blocks = blocks.find(lines)
    in_braces, rest = braces.find(outside_blocks)
    pieces = sorted(in_blocks + in_braces, key=lambda piece: piece.line)
    layout = Layout(_without_comments(lines, outside_blocks, in_blocks))
    cut = _mark_cut(layout, pieces)
    chosen = ChosenObjects(pieces)

    commands = transcript.find(layout, outside_blocks)
    if cut and commands and commands[-1].line == cut[0].line:
        commands.pop()
    files.follow_folders(commands)
    blocks_shown = files.find(layout, commands, pieces)
    quoted, prose = quotes.split(layout, commands, blocks_shown)
    outputs = [each for each in blocks_shown if not each.path and quotes.is_printed(layout, each)]
    shown = [each for each in blocks_shown if each.path or not quotes.is_printed(layout, each)]
    printed = {line for each in outputs for line in each.lines}
    printed |= {line for command in commands for line in command.output}
    printed -= {line for each in shown for line in each.lines}
    left_out = {*chosen.left_out, *unused.notes(rest, commands), *cut, *_beyond_limits(shown, commands)}
    shown, commands = shown[:MAX_FILES], commands[: transcript.MAX_COMMANDS]
    texts = [*shown, *(each.stdin for each in commands if each.stdin)]
    file_texts.repair(texts, pieces)

    repairs = set(chosen.repairs)
    if invisible := _INVISIBLE.search(text):
        repairs.add(Note(text.count("\n", 0, invisible.start()) + 1, "removed colour codes and zero-width characters"))
    censor = Censor(
        "\n".join(lines), [*chosen.trees, *(tree for each in texts for tree in file_texts.trees_of(each.text))]
    )
    redacted = file_texts.censor(texts, commands, censor)
    repairs |= {Note(each.line, f"redacted secret values in {each.path}") for each in redacted if each.path}
    title, links = metadata.title(rest), metadata.links("\n".join(rest))
    command_lines = [secret_shapes.without_secret_data(each.text) for each in commands]
    words = [title, prose, *links, *command_lines, *(each.text for each in quoted)]
    words += [each.text for each in (*repairs, *left_out)] + [each.introduction for each in shown]
    manifests, cleaned_words = censor.clean([each.manifest for each in chosen.objects], words)
    cleaned = dict(zip(words, cleaned_words, strict=True))
    for file in shown:
        file.introduction = cleaned[file.introduction]
    for command, line in zip(commands, command_lines, strict=True):
        if cleaned[line] != command.text:
            repairs.add(Note(command.line, "redacted secret values in a command"))
        command.text = cleaned[line]
    objects = [Found(each.line, manifest) for each, manifest in zip(chosen.objects, manifests, strict=True)]
    repairs |= {
        Note(after.line, f"redacted secret values in {after.label}")
        for before, after in zip(chosen.objects, objects, strict=True)
        if before.manifest != after.manifest
    }
    return Report(
        title=textwrap.shorten(cleaned[title][:1000], 100, placeholder="..."),
        links=[cleaned[link] for link in links[:20]],
        versions=metadata.versions("\n".join(rest)),
        objects=objects,
        files=shown,
        commands=commands,
        quotes=[Quote(each.line, cleaned[each.text], each.is_expected) for each in quoted],
        prose=cleaned[prose],
        printed_lines=printed,
        sections=layout.sections,
        repairs=sorted(Note(each.line, cleaned.get(each.text, each.text)[:300]) for each in repairs),
        left_out=sorted(Note(each.line, cleaned[each.text][:300]) for each in left_out),
    )


def _without_comments(lines: list[str], outside_blocks: list[str], in_blocks: list[Piece]) -> list[str]:
    """The lines without their HTML comments. What looks like one in a block of YAML is a value."""
    visible = list(outside_blocks)
    for piece in in_blocks:
        visible[piece.line - 1 : piece.last_line] = lines[piece.line - 1 : piece.last_line]
    return visible


def _mark_cut(layout: Layout, pieces: list[Piece]) -> list[Note]:
    """A fence that never closes means that the paste has lost its end. Flaws the piece that this cuts through."""
    lines = layout.lines
    if (
        not layout.fences
        or layout.fences[-1].is_closed
        or not "".join(lines[layout.fences[-1].indexes.start :]).strip()
    ):
        return []
    last = max(number for number, line in enumerate(lines, 1) if line.strip())
    ends_in_a_line = last == len(lines) or lines[last - 1].rstrip().endswith((":", "-"))
    if pieces and ends_in_a_line and pieces[-1].last_line >= last - 1:
        pieces[-1].flaw = Reason.CUT
        return []
    return [Note(last, f"the rest of the report: {Reason.CUT}, inside a block that is never closed")]


def _beyond_limits(shown: list[ShownFile], commands: list[Command]) -> list[Note]:
    most = transcript.MAX_COMMANDS
    notes = [Note(each.line, f"this and later commands: the limit is {most}") for each in commands[most : most + 1]]
    named = [each for each in shown[MAX_FILES:] if each.path]
    return notes + [Note(each.line, f"this and later files: the limit is {MAX_FILES} blocks") for each in named[:1]]


def _decode(content: bytes, name: str) -> str:
    if len(content) > MAX_BYTES:
        raise BadInput(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB; leave out the logs")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}:{line}: is not UTF-8 text; save it as UTF-8") from error
    if "\0" in text:
        raise BadInput(f"{name} has NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    if not text.strip():
        raise BadInput(f"{name} is empty")
    return re.sub(r"\r{1,2}\n|\r", "\n", text)
