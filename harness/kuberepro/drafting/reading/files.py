"""Finds the files that a report shows: those that a command writes or prints, and blocks with or without a name."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from kuberepro.drafting.findings import Command, Piece, ShownFile
from kuberepro.drafting.reading import shell, syntax
from kuberepro.drafting.reading.layout import Layout
from kuberepro.drafting.reading.transcript import text_of

_NAME = (
    r"(?:~?/)?(?:[\w.-]{1,100}/){0,20}"
    r"(?:[\w.-]{1,100}\.(?:ya?ml|json|tpl|txt|tf|tfvars|env|properties|conf)|\.helmignore|\.env)"
)
_IN_A_SENTENCE = re.compile(rf"(?<![\w/:.~-])({_NAME})(?![\w/-]|\.\w)")
# A line that has nothing but a name, such as `# base/kustomization.yaml`, `==> a.yaml <==` or `**values.yaml**:`.
_ALONE = re.compile(
    rf"(?i)(?:[#=>*`/]{{1,8}} ?|-{{2,}} ?){{0,3}}(?:(?:file(?:name)?|cat):? )?"
    rf"`?({_NAME})[`*:]{{0,4}}(?: ?[<=#-]{{2,40}})?"
)
_OF_OUTPUT = re.compile(
    r"(?i)(?<!-)\b(?:outputs?|results?|errors?|produces|generates|prints|gives|yields|returns|expect\w*|actual|logs?"
    r"|(?:I|we|you) (?:will )?(?:get|got|see))\b[^.]*$"
)
_OF_INPUT = re.compile(
    r"(?i)\b(?:create|save|given|following (?:content|file|manifest|yaml)|with this|files?|input)\b[^.]{0,30}$"
)
_LOOKS_LIKE_DATA = re.compile(r"""\s*+(?:[\w"'./-]{1,200}:(?:\s|$)|- |---|[{\[#]|\w{1,40} (?:"|\{)|\w{1,80} ?=)""")


def introduces_output(sentence: str) -> bool:
    """Whether the block after these words is what a program printed."""
    words = _IN_A_SENTENCE.sub("file", sentence[-300:]).rstrip(". ")
    output, given = _OF_OUTPUT.search(words), _OF_INPUT.search(words)
    return bool(output) and not (given and output and given.start() > output.start())


def follow_folders(commands: list[Command]) -> None:
    """Notes in each command the folder that `cd` has led to. One that the report never made counts as the top."""
    folder, made = ".", set()
    for command in commands:
        command.folder = folder
        for part in shell.split(command.text) or []:
            names = [word for word in part.words[1:] if not word.startswith("-")]
            paths = [posixpath.normpath(posixpath.join(folder, name)) for name in names]
            if part.program == "cd":
                folder = paths[0] if paths and not part.expansion and paths[0] in made else "."
            elif part.program == "mkdir" or (part.program == "helm" and names[:1] == ["create"]):
                made |= {each for path in paths for each in _with_parents(path) if not each.startswith(("/", ".."))}
                made |= {f"{path}/templates" for path in paths if part.program == "helm"}
            elif target := part.target(">"):
                made |= set(_with_parents(posixpath.dirname(posixpath.normpath(posixpath.join(folder, target)))))


def _with_parents(path: str) -> Iterator[str]:
    parts = path.split("/")[:40]
    return ("/".join(parts[:count]) for count in range(1, len(parts) + 1))


def find(layout: Layout, commands: list[Command], pieces: list[Piece]) -> list[ShownFile]:
    """In the order of the report."""
    files: list[ShownFile] = []
    taken: set[int] = set()  # the indexes of commands, their input and their output
    for command in (each for each in commands if not each.is_inline):
        files += _of_command(layout, command)
        taken.update(range(command.line - 1, command.output.stop - 1))
    for fence in layout.fences:
        own = range(fence.indexes.start, next((each for each in fence.indexes if each in taken), fence.indexes.stop))
        files += _in_block(layout, own, fence.indexes.start - 1, fence.opening)
        taken.update(range(fence.indexes.start - 1, fence.indexes.stop + 1))
        # A name may also stand between commands, as a comment.
        files += _in_block(layout, range(own.stop, fence.indexes.stop), None, "", commands)
    files += _unfenced(layout, pieces, taken)
    files.sort(key=lambda each: each.line)
    latest: dict[str, str] = {}
    for file, path in ((each, posixpath.normpath(each.path)) for each in files if each.path):
        if file.appends and latest.get(path, file.text)[:1] == " ":
            file.flaw = "it adds to a file that the report does not show under this name"
        file.text = latest[path] = (latest.get(path, "") if file.appends else "") + file.text
    return files


def _of_command(layout: Layout, command: Command) -> list[ShownFile]:
    parts = [part for part in shell.split(command.text) or [] if part.program not in ("mkdir", "cd")]
    if not parts or len(parts) > 2 or (len(parts) == 2 and parts[1].program != "tee"):
        return []
    first, last = parts[0], parts[-1]
    names = [word for word in last.words[1:] if not word.startswith("-")]
    target = names[0] if last.program == "tee" and names else last.target(">", ">>")
    printed = range(command.output.start - 1, command.output.stop - 1)

    def at(name: str) -> str:
        return posixpath.join(command.folder, name)

    if first.program == "touch":
        return [ShownFile(command.line, command.line, "", at(name), named_at=command.line) for name in names]
    if first.program in ("cat", "bat") and not target and len(names) == 1 and printed:
        text = text_of([_without_prompt(line) for line in layout.lines[printed.start : printed.stop]])
        return [ShownFile(printed.start + 1, printed.stop, text, at(names[0]), named_at=command.line)]
    if target and first.program in ("cat", "tee") and command.stdin:
        shown = replace(command.stdin, path=at(target), named_at=command.line)
    elif target and (content := echoed(first)) is not None:
        shown = ShownFile(command.line, command.output.start - 1, content, at(target), named_at=command.line)
    else:
        return []
    return [replace(shown, appends=last.appends)]


def echoed(part: shell.Part) -> str | None:
    """What a plain `echo` prints."""
    if part.program != "echo" or part.expansion:
        return None
    options = part.words[1] if part.words[1:] and re.fullmatch("-[ne]{1,2}", part.words[1]) else ""
    text = " ".join(part.words[2 if options else 1 :])
    if "e" in options:
        text = text.replace("\\n", "\n").replace("\\t", "\t")
    return text if "n" in options else f"{text}\n"


def _without_prompt(line: str) -> str:
    glued = syntax.GLUED_PROMPT.search(line[:2000])
    return line[: glued.start()] if glued else line


def _name_alone(line: str) -> str | None:
    name = _ALONE.fullmatch(line.strip()) if len(line) < 300 else None
    return name[1] if name else None


def _in_block(
    layout: Layout, indexes: range, opening_index: int | None, opening: str, commands: list[Command] | None = None
) -> Iterator[ShownFile]:
    """The files of a fenced block. With `commands`, only the named ones that stand between those."""
    lines = layout.lines
    margin = min((syntax.indentation(lines[index]) for index in indexes if lines[index].strip()), default=0)
    names = {
        index: name
        for index in indexes
        if (name := _name_alone(lines[index])) and syntax.indentation(lines[index]) <= margin
    }
    stops = {*names, indexes.stop, *(each.line - 1 for each in commands or [] if names)}
    ends = sorted(stop for stop in stops if indexes.start <= stop <= indexes.stop)
    if opening_index is not None and (text := _document(lines[indexes.start : ends[0]])):
        above = layout.line_above(opening_index)
        sentence = "" if above is None else lines[above][-600:]
        name = _name_in(opening) or _name_in(sentence)
        if _LOOKS_LIKE_DATA.match(text) or (name and not name.endswith((".yaml", ".yml", ".json"))):
            named_at = above + 1 if name and above is not None else indexes.start + 1
            yield ShownFile(indexes.start + 1, ends[0], text, name, sentence, named_at)
    for index, end in pairwise(ends):
        if index in names and (text := _document(lines[index + 1 : end])):
            yield ShownFile(index + 2, end, text, names[index], named_at=index + 1)


def _document(lines: list[str]) -> str:
    """The text, without a `---` that only separates it from the next file."""
    return re.sub(r"(?m)^---\s*\Z", "", text_of(lines))


def _name_in(sentence: str) -> str | None:
    names = _IN_A_SENTENCE.findall(sentence[-600:])
    return names[-1] if names and not introduces_output(sentence) else None


def _unfenced(layout: Layout, pieces: list[Piece], taken: set[int]) -> Iterator[ShownFile]:
    """Blocks that follow a name on a line of its own, and other runs of YAML."""
    lines = layout.lines
    piece_ends = {piece.line - 1: piece.last_line for piece in pieces}
    index = 0
    while index < len(lines):
        name = None if index in taken else _name_alone(lines[index])
        first = index + 1 if name else index
        while name and first < len(lines) - 1 and not lines[first].strip():
            first += 1
        end = first
        while end < len(lines) and end not in taken and not _name_alone(lines[end]):
            if end in piece_ends:
                end = max(piece_ends[end], end + 1)
            elif (name and _LOOKS_LIKE_DATA.match(lines[end])) or (end > first and _continues(lines, end)):
                end += 1
            else:
                break
        if text := _document(lines[first:end]):
            above = index if name else layout.line_above(first)
            sentence = "" if above is None else lines[above][-600:]
            name = name or _name_in(sentence)
            yield ShownFile(first + 1, end, text, name, sentence, (above or 0) + 1 if name else first + 1)
        index = max(end, index + 1)


def _continues(lines: list[str], index: int) -> bool:
    """Whether the line belongs to the block above it, though it begins no key of its own."""
    line = lines[index]
    if not line.strip():
        return index + 1 < len(lines) and lines[index + 1].strip().startswith("---")
    return bool(syntax.SEPARATOR.fullmatch(line.strip())) or line[0] in "}]" or line.startswith("  ")
