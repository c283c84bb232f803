"""Clean-up that happens even after `kill -9`: a shell waits on a pipe from us, and acts when the pipe closes.

PR_SET_PDEATHSIG would not do: it fires when the spawning thread ends, and misses grandchildren.
"""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

_watchdogs: WeakSet["Watchdog"] = WeakSet()


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


class Watchdog:
    """A shell in a process group of its own that runs `script` when its pipe from us closes, with $told set."""

    def __init__(self, script: str, *arguments: str | Path) -> None:
        self.shell = subprocess.Popen(
            [
                "/bin/sh",
                "-c",
                f"trap '' HUP INT TERM QUIT TSTP; while read -r line; do told=$line; done; {script}",
                "kuberepro-watchdog",
                *arguments,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        _watchdogs.add(self)

    def tell(self, line: str) -> None:
        with suppress(OSError, ValueError):  # it has been stopped
            assert self.shell.stdin
            os.write(self.shell.stdin.fileno(), f"{line}\n".encode())

    def release(self) -> None:
        if self.shell.stdin:
            self.shell.stdin.close()

    def kill(self) -> None:
        if self.shell.returncode is None:
            kill_group(self.shell.pid)
        self.release()
        self.shell.wait()


def _let_go() -> None:
    """A forked copy of us would hold the pipes open."""
    for watchdog in _watchdogs:
        watchdog.release()


os.register_at_fork(after_in_child=_let_go)


@contextmanager
def if_we_die(*argv: str | Path) -> Iterator[None]:
    """Runs the command should this process be killed inside the block, a moment after the watchdogs have acted."""
    watchdog = Watchdog('sleep 0.3; exec "$@"', *argv)
    try:
        yield
    finally:
        watchdog.kill()


@contextmanager
def scratch() -> Iterator[Path]:
    """A private folder that is removed afterwards, however we end."""
    with (
        tempfile.TemporaryDirectory(prefix="kuberepro-", ignore_cleanup_errors=True) as name,
        if_we_die("rm", "-rf", name),
    ):
        yield Path(name).resolve()


@contextmanager
def ending_daemons(folder: Path) -> Iterator[None]:
    """A daemon leaves its process group, but keeps its environment. Kills those whose HOME is below the folder."""
    watchdog = Watchdog('kill -s KILL $(grep -lsF "HOME=$1/" /proc/[0-9]*/environ | cut -d / -f 3)', folder)
    try:
        yield
    finally:
        watchdog.release()
        watchdog.shell.wait()


def end_processes_with(variable: str) -> None:
    """Kills the processes that have this NAME=VALUE in their environment. It finds them only on Linux."""
    for file in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if os.fsencode(variable) in file.read_bytes().split(b"\0"):
                os.kill(int(file.parent.name), signal.SIGKILL)
