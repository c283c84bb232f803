"""Sorts a report's commands into calls that may become steps, and those that the user has to review."""

import re
from dataclasses import dataclass

from kuberepro.drafting.findings import Command, Note, Section
from kuberepro.drafting.planning import calls
from kuberepro.drafting.planning.calls import Call, NotLive
from kuberepro.drafting.reading import shell
from kuberepro.drafting.report import Report

_ARRANGE_FILES = ("cd", "mkdir", "touch")  # the draft's folder has their effect already
_ONLY_SHOW = ("ls", "tree", "pwd", "cat", "bat")


@dataclass(frozen=True)
class Held:
    """A command or an object that is written as a comment."""

    line: int
    text: str
    reason: str

    @property
    def note(self) -> Note:
        return Note(self.line, f"{' '.join(self.text.split()):.100}: {self.reason}"[:300])


@dataclass(frozen=True)
class Pause:
    """The reporter's `sleep`."""

    line: int
    seconds: int


@dataclass
class Selection:
    calls: list[tuple[Command, Call]]
    held: list[Held]
    unused: list[Note]  # commands that have no part in the reproduction
    pauses: list[Pause]


def ignored_sections(report: Report) -> set[Section]:
    """Replies count only if the first post has nothing to reproduce the bug with."""
    lines = [*(each.line for each in report.objects), *report.lines_of_files_and_commands]
    has_own = any(report.section_at(line) != Section.REPLY for line in lines)
    return {Section.WORKAROUND, Section.REPLY} if has_own else {Section.WORKAROUND}


def select(report: Report) -> Selection:
    selection = Selection([], [], [], [])
    ignored, file_lines = ignored_sections(report), {each.named_at for each in report.files if each.path}
    in_blocks = {each.text for each in report.commands if not each.is_inline and each.section not in ignored}
    earlier: dict[str, int] = {}  # the last line of each command
    for command in report.commands:
        parts = shell.split(command.text)
        programs = [part.program for part in parts or []]
        is_mention = command.is_inline or command.section == Section.EXPECTED
        was_said = command.text in earlier and not any(
            earlier[command.text] < each.line < command.line for each in report.files
        )
        reason = None
        if parts and all(each in _ARRANGE_FILES for each in programs):
            continue
        if parts and command.line in file_lines and not any(map(calls.tool_of, programs)):
            continue
        if command.section in ignored:
            reason = f"it is in a {command.section}"
        elif pause := re.fullmatch(r"sleep (\d\d?)s?", command.text.strip()):
            selection.pauses.append(Pause(command.line, int(pause[1])))
        elif parts and _only_informs(parts):
            reason = "it only shows something about the reporter's machine"
        elif command.is_inline and _only_names_a_command(command.text):
            reason = "it names a command, and does not give all of it"
        elif is_mention and (was_said or (command.is_inline and command.text in in_blocks)):
            reason = "the report has this command elsewhere"
        else:
            earlier[command.text] = command.line
            _add(selection, command, parts)
        if reason:
            selection.unused.append(Held(command.line, command.text, reason).note)
    return selection


def _only_informs(parts: list[shell.Part]) -> bool:
    first = parts[0]
    asks_for_version = calls.tool_of(first.program) and {"version", "--version"} & set(first.words[1:2])
    return len(parts) == 1 and bool(asks_for_version or (first.program in _ONLY_SHOW and not first.redirections))


def _only_names_a_command(text: str) -> bool:
    """As "`helm lint`" and "`helm lint <chart>`" do in a sentence."""
    return bool(re.fullmatch(r"(?:kubectl|oc|helm) [a-z]+", text) or re.search(r"<[\w -]+>", text))


def _add(selection: Selection, command: Command, parts: list[shell.Part] | None) -> None:
    try:
        if not parts:
            raise NotLive("a quote in it is never closed")
        selection.calls += [(command, call) for call in calls.calls_of(command, parts)]
    except NotLive as why:
        hold(selection, command, str(why))


def hold(selection: Selection, command: Command, reason: str) -> None:
    """A sentence often names a command without giving all of it, and that is not worth a comment."""
    held = Held(command.line, command.text, reason)
    if command.is_inline and reason == "it lacks its arguments":
        selection.unused.append(held.note)
    elif held not in selection.held:
        selection.held.append(held)
