"""The one process supervisor. Nothing started here outlives us, even after `kill -9`.

Each Group has a watchdog that kills the group's processes.
"""

import itertools
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from kuberepro.base.errors import Cancelled, Inconclusive
from kuberepro.base.waiting import until
from kuberepro.base.watchdog import Watchdog, kill_group, scratch

Argv = Sequence[str | Path]

MAX_LOG_BYTES = 512 * 2**20


def tail(text: str, lines: int = 15) -> str:
    return "\n".join(text.strip().splitlines()[-lines:])


def _text_of(file: Path, limit: int) -> str:
    with file.open("rb") as stream:
        return stream.read(min(limit, file.stat().st_size)).decode(errors="replace")


def log_ending(file: Path) -> str:
    """The end of a log. A Go panic is followed by pages of stacks, so its first line is put in front."""
    with file.open("rb") as log:
        log.seek(max(file.stat().st_size - 2**20, 0))
        text = log.read().decode(errors="replace")
    panics = [line for line in text.splitlines() if line.startswith("panic: ")]
    lines = [*panics[:1], tail(text)]
    if shutil.disk_usage(file).free < 2**16:  # then it could not write why it failed
        lines.append(f"(no space left in {file.parent})")
    return "\n".join(lines)


def describe_exit(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


class Process:
    """A child whose output goes to files, so that it never blocks on us."""

    def __init__(
        self, name: str, child: subprocess.Popen[bytes], files: tuple[Path, Path], on_exit: Callable[[], None]
    ) -> None:
        self.name = name
        self.pid = child.pid
        self.stdout, self.stderr = files
        self._child = child
        self._on_exit = on_exit
        self._log_checked = 0.0
        threading.Thread(target=self._reap, daemon=True).start()

    def _reap(self) -> None:
        self._child.wait()
        kill_group(self.pid)  # `timeout`, for one, makes a process group of its own
        self._on_exit()

    @property
    def exit(self) -> int | None:
        return self._child.returncode

    def output(self, limit: int = -1) -> str:
        return _text_of(self.stdout, limit)

    def errors(self, limit: int = -1) -> str:
        return _text_of(self.stderr, limit)

    def ending(self) -> str:
        return log_ending(self.stderr)

    def overflowed(self, limit: int) -> bool:
        return max(self.stdout.stat().st_size, self.stderr.stat().st_size) > limit

    def fault(self) -> str | None:
        """For a process that should keep running: why it no longer counts as alive."""
        if self.exit is None and time.monotonic() < self._log_checked + 0.5:
            return None  # every case asks all the time
        self._log_checked = time.monotonic()
        if self.exit is None and self.overflowed(MAX_LOG_BYTES):
            self.kill()
            return f"{self.name} logged more than {MAX_LOG_BYTES >> 20} MiB and was stopped"
        if self.exit is None:
            return None
        return f"{self.name} {describe_exit(self.exit)}. The end of its log:\n{self.ending()}"

    def stop(self, signal: int, grace: float) -> None:
        """Sends the signal to it and its process group, and kills them if it has not ended after `grace` seconds."""
        if self.exit is None:
            with suppress(ProcessLookupError):
                if os.getpgid(self.pid) == self.pid:
                    os.killpg(self.pid, signal)
                else:
                    os.kill(self.pid, signal)
        try:
            until(lambda: self.exit is not None, grace, pause=0.005)
        finally:
            self.kill()

    def wait(self, seconds: float) -> None:
        """Gives it that long to end by itself, also in a run that has been cancelled."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)

    def kill(self) -> None:
        if self.exit is None:
            kill_group(self.pid)
        self._child.kill()
        self._child.wait()


class Group:
    """Children, and their descendants, that end together."""

    def __init__(self, folder: Path, wake: threading.Event | None = None) -> None:
        self.wake = wake or threading.Event()  # set whenever a child ends
        self._folder = folder
        self._watchdog: Watchdog | None = None
        self._children: list[Process] = []
        self._numbers = itertools.count()
        self._telling = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._telling:
            if self._watchdog:
                self._watchdog.kill()
        for child in self._children:
            child.kill()

    @property
    def id(self) -> int:
        self._watchdog = self._watchdog or Watchdog("kill -s KILL -- $told 0")
        return self._watchdog.shell.pid

    def start(
        self,
        name: str,
        argv: Argv,
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        stdin: str | socket.socket = "",
        split: bool = False,
        log: Path | None = None,
        own_group: bool = False,
    ) -> Process:
        """Starts a child. With `split`, stdout and stderr are kept apart. With `log`, both are added to that file.

        With `own_group`, it leads a process group, so that it and its descendants can be signalled by themselves.
        """
        stem, shared_group = self._folder / f"process-{next(self._numbers)}", self.id
        feed, out, err = (stem.with_suffix(suffix) for suffix in (".in", ".out", ".err" if split else ".out"))
        if log:
            out = err = log
        feed.write_text(stdin if isinstance(stdin, str) else "", "utf-8")
        with feed.open("rb") as reader, out.open("ab") as stdout, err.open("ab") as stderr:
            try:
                child = subprocess.Popen(
                    argv,
                    stdin=reader if isinstance(stdin, str) else stdin.fileno(),
                    stdout=stdout,
                    stderr=stderr,
                    env=env,
                    cwd=cwd,
                    process_group=0 if own_group else shared_group,
                )
            except OSError as error:
                raise Inconclusive(f"cannot start {argv[0]}: {error.strerror}") from error
            except ValueError as error:
                raise Inconclusive(f"cannot start {argv[0]}: {error}") from error
        self._children.append(Process(name, child, (out, err), self._changed))
        self._changed()
        return self._children[-1]

    def release(self, process: Process) -> None:
        """Lets a child that has its own process group outlive us."""
        self._children.remove(process)
        self._changed()

    def run(self, name: str, argv: Argv, timeout: float, env: Mapping[str, str], stdin: str = "") -> str:
        """The stdout of a command of our own that must succeed."""
        env = {**env, "TMPDIR": str(self._folder)}
        process = self.start(name, argv, env=env, cwd=self._folder, stdin=stdin, split=True)
        try:
            if not until(lambda: process.exit is not None, timeout, wake=self.wake, pause=0.2):
                raise Inconclusive(f"{name} did not finish in {timeout:g} s:\n{process.ending()}")
        finally:
            process.kill()
        if process.exit:
            raise Inconclusive(process.fault())
        return process.output()

    def _changed(self) -> None:
        """The watchdog also kills any process group that a running child may have made for itself."""
        with self._telling:
            if self._watchdog:
                self._watchdog.tell(" ".join(f"-{child.pid}" for child in self._children if child.exit is None))
        self.wake.set()


def run(name: str, argv: Argv, timeout: float, *, env: Mapping[str, str] | None = None, stdin: str = "") -> str:
    """As `Group.run`, with `env` added to our own. Its descendants and temporary files go when it does."""
    with scratch() as folder, Group(folder) as group:
        return group.run(name, argv, timeout, {**os.environ, **(env or {})}, stdin)


def try_to_run(argv: Argv, timeout: float, *, env: Mapping[str, str] | None = None, stdin: str = "") -> str | None:
    """As `run`, for a question to which failing is an answer."""
    try:
        return run(str(argv[0]), argv, timeout, env=env, stdin=stdin)
    except Cancelled:
        raise
    except Inconclusive:
        return None


def python_module(module: str) -> list[str]:
    """-P keeps the working directory, which may be a scenario's, off the module path."""
    return [sys.executable, "-P", "-m", module]


def on_path(name: str) -> Path | None:
    found = shutil.which(name)
    return Path(found) if found else None
