"""Finds the commands in a report, each with its heredoc and the lines that it printed."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kuberepro.drafting.findings import Command, Reason, ShownFile
from kuberepro.drafting.reading import repairs, shell, syntax
from kuberepro.drafting.reading.layout import Layout

LONGEST_COMMAND = 20_000  # characters
MAX_COMMANDS = 500

_TOOL = r"(?:[.~/]\S{0,80}/|\./|\S{0,80}bin/)?(?:kubectl|oc|helm|kustomize|terraform)[\w.-]{0,20}|k"
# Without a prompt, a line is taken for a command only if it begins with one of these.
_OTHER_PROGRAMS = (
    "cat|cd|mkdir|echo|printf|tee|touch|tree|ls|rm|cp|mv|sed|export|bash|sh|sleep|curl|wget|git|docker|podman|crictl|"
    "kind|k3d|k3s|microk8s|minikube|kubeadm|systemctl|journalctl|make|go|jq|yq|openssl|etcdctl|gcloud|aws|az|"
    r"eksctl|istioctl|argocd|flux|operator-sdk|tofu|\./[\w./-]{1,80}\.sh"
)
_PROGRAM = re.compile(
    rf"(?:(?:sudo|watch|time|[A-Z_]{{1,40}}=\S{{0,200}}) ){{0,4}}(?:{_TOOL}|{_OTHER_PROGRAMS})(?: |$)"
)
_LOOP = re.compile(r"(?:for \w+ in|while|until|if) .*; *(?:do|then)\b|(?:function )?[\w-]{1,60} ?\(\) ?\{")
_HEREDOC = re.compile(r"""[a-z./][\w./-]{0,80} [^`]{0,300}<<-? ?["']?[A-Z_]{2,20}\b""")
_SAYS_NOT_TO = re.compile(r"(?i)(?:\bnot|n't|\bnever|\bwithout|\binstead of|\bavoid) (?:\w+ ){0,2}$")
_PROMPT = re.compile(
    r"(?:\(\S{1,40}\) )?(?:\[[^\]]{1,120}\] ?[#$%]|[\w.-]{1,40}@\S{1,120}(?: \S{1,80})? ?[$#%]|PS [^>]{0,120}>"
    r"|[A-Z]:\\[^>]{0,120}>|(?:[~/]\S{0,120} ?|[\w.-]{1,40}(?::\S{1,80} \S{1,40})?(?=\$))?[$%]"
    r"|(?:\S{1,80} ){0,3}[\u276f\u203a»λ])"
    r" ++|➜ ++(?:\S{1,80} ++(?:git:\S{1,80} ++)?(?:✗ ++)?(?=(?:kubectl|oc|helm|kustomize|terraform|k|cat) ))?"
    r"|(?:\$|(?:PS )?[A-Z]:\\[^>]{0,120}>)(?=(?:kubectl|oc|helm|kustomize|terraform|cat) )"
)
# These are prompts only before a known program: a root shell, a trace, or an item of a list.
_WEAK_PROMPT = re.compile(r"(?:(?:[#+*-]|\d{1,2}[.)]) ++){0,2}(?:(?:[Rr]un|[Ee]xecute):? ++)?")
_PROSE = re.compile(
    r"(?i)the|an?|is|are|was|does|doesn't|do|not|should|will|would|can|cannot|when|with|which|that|it|and|but|of|to|in"
    r"|on|for|fails?|failed|shows|returns|gives|works|crashes|panics|command|has|sure|\w+[:,]"
)
_CODE_SPAN = re.compile(r"(`{1,3})(?!`) ?([^`]{2,600}?) ?\1(?!`)|\{\{([^{}]{2,600})\}\}")
_SAYS_TO_RUN = re.compile(
    r"(?i)(?:^\W*\d*\W*|\b(?:r[au]n|runs|running|execut\w+|tr(?:y|ied|ying)|do|did|doing|typ(?:e|ed)|call\w*|issu\w+"
    r"|then|and|with|using|use|via|by|command|after|when|now)\b[^`.]{0,24}|: *)$"
)


def find(layout: Layout, rest: list[str]) -> list[Command]:
    """`rest` is the report's lines without its blocks of YAML, in which a command is only a value."""
    commands: list[Command] = []
    printing: Command | None = None  # the command whose output may go on
    index = 0
    while index < len(rest) and len(commands) <= MAX_COMMANDS:
        start = _first_line(layout, rest, index)
        if start is not None:
            if printing and syntax.GLUED_PROMPT.search(layout.lines[index][-400:], 1):
                printing.output = range(printing.output.start, index + 2)
            printing, index = _read(layout, index, start)
            printing.output = range(index + 1, index + 1)
            commands.append(printing)
            continue
        if printing and _is_output(layout, rest, index, printing):
            printing.output = range(printing.output.start, index + 2)
        else:
            printing = None
            commands += _in_a_sentence(layout, rest, index)
        index += 1
    for command in commands:
        command.section = layout.sections[command.line - 1]
    return commands


def _first_line(layout: Layout, rest: list[str], index: int) -> str | None:
    """The line without its prompt, if a command begins here."""
    line = layout.lines[index][:LONGEST_COMMAND]
    if "@" in line and (glued := syntax.GLUED_PROMPT.search(line[:2000])):
        return line[glued.end() :].strip() or None
    if not rest[index].strip():
        return None
    text = syntax.bare(line).translate(repairs.PLAIN_SPACES)
    text = re.sub(
        r"^(?:`{3}(?=\$? ?\w+ )(?!.*```)|\{(?:code|noformat)[^}]{0,80}\})|(?:(?<!`)`{3}|\{(?:code|noformat)\})$",
        "",
        text,
    )
    weak = _WEAK_PROMPT.match(text)
    assert weak
    if prompt := _PROMPT.match(text, weak.end()):
        command = text[prompt.end() :]
        return command if re.match(r"[\w./]", command) else None
    command = text[weak.end() :]
    if _LOOP.match(command[:1000]) or _HEREDOC.match(command):
        return command
    is_title = index < 3 and text[:1] == "#" and not layout.fence_at(index)
    return command if _PROGRAM.match(command) and not is_title and not _is_a_sentence(command) else None


def _is_a_sentence(text: str) -> bool:
    unquoted = re.sub(r""""[^"]*+"?|(?<!\w)'[^']*+'?""", "quoted", text[:1000])
    words = re.sub(" #.*| -- .*", "", unquoted).split()
    # A resource may well be called "a", and a flag may have any value.
    doubtful = [word for before, word in pairwise(words) if not before.startswith("-")]
    count = sum(bool(_PROSE.fullmatch(word)) for word in doubtful if word != "a")
    is_version = len(words) > 1 and re.match(r"v?\d+\.\d|[:=]", words[1])
    return bool(count or is_version or (len(words) == 1 and words[0] not in ("tree", "ls")))


def _read(layout: Layout, first: int, text: str) -> tuple[Command, int]:
    """The command that begins with this text, and the index of the line after it."""
    index, end = first + 1, layout.end_of_block(first)
    depth = syntax.quote_depth(layout.lines[index]) if index < end else 0
    whole = re.sub(r"(?<= )\.\\[\w.\\-]+", lambda path: path[0].replace("\\", "/"), text)  # as Windows writes paths
    while index < min(end, first + 400) and len(whole) < LONGEST_COMMAND and _goes_on(whole, layout.lines[index - 1]):
        line = syntax.unquoted(layout.lines[index], depth)
        whole += "\n" + (layout.lines[index] if line is None else line).rstrip()
        index += 1
    parts = shell.split(whole)
    if parts is None:
        return Command(first + 1, text), first + 1
    command = Command(first + 1, whole)
    if delimiter := shell.heredoc_delimiter(parts):
        command.stdin, index = _heredoc(layout, index, end, delimiter, appends=any(part.appends for part in parts))
    return command, index


def _goes_on(command: str, last_line: str) -> bool:
    if command.endswith(("\\", "|", "&&")):
        return True
    if _LOOP.match(command[:1000]):
        return not re.search(r"\b(?:done|fi)\b|(?:^|[; ])\}\s*$", last_line)
    # While a quote is open, only a line that has a quote can close it.
    is_inside = "\n" in command and not re.search("['\"]", last_line) and not command.rpartition("\n")[0].endswith("\\")
    return is_inside or shell.split(command) is None


def _heredoc(layout: Layout, first: int, end: int, delimiter: str, *, appends: bool) -> tuple[ShownFile, int]:
    for index in range(first, end):
        if syntax.bare(layout.lines[index]).rstrip("`") == delimiter:
            # What is added to a file keeps its indentation, for which the delimiter's line gives the margin.
            text = text_of(layout.lines[first : index + appends])
            return ShownFile(first + 1, index, re.sub(r"[^\n]*\n\Z", "", text) if appends else text), index + 1
    # Reporters often leave the delimiter out where a fence closes the text anyway.
    fence = layout.fence_at(first)
    flaw = None if fence and fence.is_closed else f"{Reason.CUT}, as its heredoc never ends"
    return ShownFile(first + 1, end, text_of(layout.lines[first:end]), flaw=flaw), end


def text_of(lines: list[str]) -> str:
    """The lines of a block without the quotation marks and the margin that they all have."""
    filled = [line for line in lines if line.strip()]
    depth = min(map(syntax.quote_depth, filled), default=0)
    lines = [syntax.unquoted(line, depth) or "" for line in lines]
    margin = min((syntax.indentation(line) for line in lines if line.strip()), default=0)
    text = "\n".join(repairs.scalar_text(line, margin) for line in lines).strip("\n")
    return f"{text}\n" if text.strip() else ""


def _is_output(layout: Layout, rest: list[str], index: int, command: Command) -> bool:
    if fence := layout.fence_at(command.line - 1):
        return index in fence.indexes
    text = syntax.bare(layout.lines[index][:400])
    if syntax.FENCE_MARK.search(text):
        return False
    # With no fence, only YAML goes on after an empty line.
    following = min(index + 1, len(rest) - 1)
    return bool(text) or (rest[following] != layout.lines[following] and len(command.output) > 0)


def _in_a_sentence(layout: Layout, rest: list[str], index: int) -> Iterator[Command]:
    line = rest[index][:4000]
    if layout.fence_at(index) or line.lstrip().startswith("#"):
        return
    for span in _CODE_SPAN.finditer(line):
        text = (span[2] or span[3]).strip().removeprefix("$ ")
        before = line[max(span.start() - 60, 0) : span.start()]
        if _PROGRAM.match(text) and " " in text and _SAYS_TO_RUN.search(before) and not _SAYS_NOT_TO.search(before):
            yield Command(index + 1, text, is_inline=True)
