"""Whether a program crashed, also behind a wrapper script that hides it.

A program has answered only if it ended by itself with an ordinary status. Anything else is a crash.
"""

import os
import re
import signal
import sys
from pathlib import Path

from kuberepro.base import tracer
from kuberepro.base.errors import Crash
from kuberepro.base.processes import Process, tail

_CANNOT_RUN = (126, 127)  # from a shell: not executable, and not found
_SHELL_SIGNALS = range(129, 193)  # from a shell: 128 and the number of the signal that killed its child
# What a runtime or a shell prints only for a crash. Go exits with an ordinary 2, and Python with 1.
_FATAL = re.compile(
    r"^(?:panic: |fatal error: |SIG[A-Z]+: .*\nPC=|\S+: (?:line )?\d+: .*: (?:command )?not found$"
    r"|(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Aborted|Bus error|Illegal instruction)(?:$|  | \(core)).*",
    re.MULTILINE,
)
# These are also logged by programs that carry on, so they count only beside a failure.
_STACK_TRACE = re.compile(
    r"^(?:Traceback \(most recent call last\):|goroutine \d+ .*\[.*\]:$|thread '.*'.* panicked at"
    r"|Exception in thread \"|Node\.js v\d).*",
    re.MULTILINE,
)
# With -v, an old kubectl adds every goroutine's stack to an ordinary error.
_VERBOSE_KUBECTL_ERROR = re.compile(r"^F\d{4} .* helpers\.go:\d+\] ", re.MULTILINE)
# What an interpreter prints when it cannot load the program, which then has not run at all.
_NOT_LOADED = re.compile(
    r"^(?:(?:\S*/)?(?:python|ruby)[\d.]*: |(?:Syntax|Indentation|Tab)Error: |Can't (?:open perl script|locate) "
    r"|.* aborted due to compilation errors|Error: (?:Could not find or load main class|Unable to access jarfile)"
    r"|\S+: (?:line )?\d+: .*(?i:syntax error|cannot open|can't open|can't cd|No such file|unbound variable)).*",
    re.MULTILINE,
)
_INTERPRETER = re.compile(r"(python|node|java|ruby|perl)[\d.]*")


def traced(report: Path, program: str, argv: list[str], *, loopback: bool = False) -> list[str]:
    """The command line that runs the program under the tracer, where there is one."""
    report.touch()
    if sys.platform != "linux":
        return argv
    return [
        sys.executable,
        "-I",
        "-S",
        tracer.__file__,
        *(["--loopback"] if loopback else []),
        str(report),
        program,
        *argv,
    ]


class CrashDetector:
    """Follows one process. `report` is the tracer's file, if it runs under the tracer."""

    def __init__(self, process: Process, report: Path | None, search_path: str) -> None:
        self.process = process
        self.programs: set[Path] = set()  # those that the tracer has seen started
        self._report = report
        self._helper_folders = {Path(each) for each in search_path.split(os.pathsep)}
        self._report_offset = self._log_offset = 0
        self._crash: str | None = None
        self._failed_programs: list[tuple[Path, int]] = []
        self._ended = False
        self._examined: tuple[int | None, int] = (None, 0)  # the exit status and the number of failed programs

    @property
    def is_traced(self) -> bool:
        self._read_report()
        return bool(self.programs)

    def command_crash(self) -> Crash | None:
        """For a step's command, which may well exit with an error."""
        status = self.process.exit
        self._read_report()
        if self._examined != (status, len(self._failed_programs)):
            self._examined = (status, len(self._failed_programs))
            self._crash = self._crash or _abnormal_end(self.process.name, status or 0)
            hidden = self._report and not self.programs  # a wrapper's children could have failed unseen
            if status or self._failed_programs or hidden:
                self._examine_output()
        return self._error()

    def _examine_output(self) -> None:
        """Something has failed, and only the output can tell an answer from a crash."""
        output = f"{self.process.errors()}\n{self.process.output()}"
        stack_trace = None if _VERBOSE_KUBECTL_ERROR.search(output) else _STACK_TRACE.search(output)
        self._note_text(_FATAL.search(output) or stack_trace or _NOT_LOADED.search(output))
        for program, status in self._failed_programs if not output.strip() else ():
            if status == 1 and _INTERPRETER.fullmatch(program.name):
                reason = "exited with status 1 and we saw no message, so it may have died of an uncaught exception"
                self._crash = self._crash or f"{program.name} {reason}"

    def controller_crash(self, build: Path) -> Crash | None:
        """For a controller. Only helpers from PATH, such as kubectl, may fail below it."""
        if fault := self.process.fault():
            return Crash(fault)
        self._read_report()
        for program, status in self._failed_programs:
            is_helper = program.parent in self._helper_folders and program.resolve() != build.resolve()
            if not is_helper or _INTERPRETER.fullmatch(program.name):
                self._crash = self._crash or f"{program.name} exited with status {status}"
        new_lines, self._log_offset = _lines_after(self.process.stderr, self._log_offset)
        self._note_text(_FATAL.search(new_lines))
        return self._error()

    def crash_while_stopping(self, signal_number: int) -> Crash | None:
        """For a controller that we have stopped with this signal. It may exit as it likes, but not die of another."""
        status = self.process.exit or 0
        if status < 0 and -status not in (signal_number, signal.SIGKILL):
            self._crash = self._crash or _abnormal_end(self.process.name, status)
        new_lines, self._log_offset = _lines_after(self.process.stderr, self._log_offset)
        self._note_text(_FATAL.search(new_lines))
        return self._error()

    def _note_text(self, match: re.Match[str] | None) -> None:
        if match and not self._crash:
            self._crash = f"it printed '{match[0][:200]}'"

    def _error(self) -> Crash | None:
        if not self._crash:
            return None
        return Crash(f"{self.process.name} crashed: {self._crash}\n{tail(self.process.ending(), 8)}".strip())

    def _read_report(self) -> None:
        if not self._report:
            return
        lines, self._report_offset = _lines_after(self._report, self._report_offset)
        for line in lines.splitlines():
            event, pid, number, path = line.split(" ", 3)
            program, status = Path(path), -int(number) if event == "signal" else int(number)
            name = program.name or "a command that it ran"
            if event == "exec":
                self.programs.add(program)
            elif self._ended and status == -signal.SIGKILL:
                continue  # we end what a command leaves behind
            elif status < 0 or status in _CANNOT_RUN:
                self._crash = self._crash or _abnormal_end(name, status)
            elif status > 0 and path:
                self._failed_programs.append((program, status))
            self._ended |= event != "exec" and int(pid) == self.process.pid


def _abnormal_end(name: str, status: int) -> str | None:
    if status < 0:
        return f"{name} was killed by signal {-status}"
    if status in _SHELL_SIGNALS:
        return f"{name} exited with status {status}, which a shell gives for signal {status - 128}"
    if status in _CANNOT_RUN:
        return f"{name} exited with status {status}, which a shell gives for a program that it cannot find or run"
    return None


def _lines_after(file: Path, offset: int) -> tuple[str, int]:
    """The whole lines that the file has after the offset, and the offset of their end."""
    if file.stat().st_size == offset:
        return "", offset
    with file.open("rb") as stream:
        stream.seek(offset)
        lines, newline, _ = stream.read().rpartition(b"\n")
    return lines.decode(errors="replace"), offset + len(lines + newline)
