"""Our side of a set of namespaces: running programs in it, and making sockets there. The other side is init.py."""

import json
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from kuberepro.base.errors import Outage
from kuberepro.base.processes import MAX_LOG_BYTES, Argv, describe_exit, log_ending
from kuberepro.base.sockets import is_readable
from kuberepro.base.waiting import until

UNSHARE = ("unshare", "--mount", "--net", "--uts", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc")
INIT = (sys.executable, "-I", "-S", str(Path(__file__).with_name("init.py")))

_ANSWER_SECONDS = 120


class Namespaces:
    """They end with `stack`. The caller starts UNSHARE and INIT with `channel` as the standard input, and closes it."""

    def __init__(self, stack: ExitStack, name: str) -> None:
        self.name = name
        self._stack = stack
        self._ours, self.channel = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._ours.settimeout(_ANSWER_SECONDS)
        self._lock = threading.Lock()
        stack.enter_context(self._ours)
        stack.enter_context(self.channel)

    def ask(self, do: str, descriptors: Sequence[int] = (), **request: Any) -> dict[str, Any]:
        """Sends process 1 a request, and gives its answer."""
        try:
            with self._lock:
                socket.send_fds(self._ours, [json.dumps({"do": do, **request}).encode()], descriptors)
                message, received, _, _ = socket.recv_fds(self._ours, 2**16, 1)
        except OSError as error:
            raise Outage(f"{self.name} does not answer: {error}") from error
        answer = json.loads(message or '{"error": "it has ended"}')
        if "error" in answer:
            raise Outage(f"{self.name} could not {do} {request.get('argv', [''])[0]}: {answer['error']}")
        return dict(answer, descriptor=next(iter(received), None))

    def write(self, path: str | Path, text: str) -> None:
        """Writes a file as process 1, which matters for files in /proc and in a cgroup."""
        self.ask("write", path=str(path), text=text)

    def new_socket(self) -> socket.socket:
        """A TCP socket. It stays in the network namespace that made it, whoever uses it."""
        made = socket.socket(fileno=self.ask("socket")["descriptor"])
        made.set_inheritable(False)
        return made

    def connect(self, host: str, port: int, timeout: float = 5) -> socket.socket:
        """Raises OSError if nothing accepts the connection."""
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(self.new_socket())
            connection.settimeout(timeout)
            connection.connect((host, port))
            connection.settimeout(None)
            on_failure.pop_all()
        return connection

    def listen(self, host: str, port: int) -> socket.socket:
        listener = self._stack.enter_context(self.new_socket())
        listener.bind((host, port))
        listener.listen(128)
        return listener

    def start(
        self, name: str, argv: Argv, log: Path, env: Mapping[str, str] | None = None, stdin: int | None = None
    ) -> "Program":
        """Starts a program, whose output is added to `log`."""
        status, for_init = socket.socketpair()
        self._stack.enter_context(status)
        with for_init, log.open("ab") as output, Path(os.devnull).open() as nothing:
            descriptors = [for_init.fileno(), stdin or nothing.fileno(), output.fileno()]
            answer = self.ask("spawn", descriptors, argv=list(map(str, argv)), env=dict(env or {}))
        return Program(self, name, answer["pid"], status, log)

    def run(self, *argv: str | Path, timeout: float = _ANSWER_SECONDS) -> str:
        """The output of a command that must succeed."""
        with tempfile.NamedTemporaryFile() as output:
            log = Path(output.name)
            program = self.start(f"`{' '.join(map(str, argv))}` in {self.name}", argv, log)
            if not until(lambda: program.exit is not None, timeout, pause=0.001):
                raise Outage(f"{program.name} did not finish in {timeout:g} s")
            if program.exit:
                raise Outage(program.fault())
            return log.read_text("utf-8", "replace")


class Program:
    """A child of the namespaces' process 1."""

    def __init__(self, namespaces: Namespaces, name: str, pid: int, status: socket.socket, log: Path) -> None:
        self.name = name
        self.pid = pid  # as it is inside
        self._namespaces = namespaces
        self._status = status
        self._log = log
        self._exit: int | None = None
        self._lock = threading.Lock()

    @property
    def exit(self) -> int | None:
        with self._lock:
            if self._exit is None and is_readable(self._status):
                with self._status:
                    self._exit = int(self._status.recv(16) or -signal.SIGKILL)  # nothing comes if process 1 has died
            return self._exit

    def fault(self) -> str | None:
        """For a program that should keep running: why it no longer counts as alive."""
        if (status := self.exit) is not None:
            return f"{self.name} {describe_exit(status)}. The end of its log:\n{log_ending(self._log)}"
        if self._log.stat().st_size > MAX_LOG_BYTES:
            self.stop(signal.SIGKILL, 0)
            return f"{self.name} logged more than {MAX_LOG_BYTES >> 20} MiB and was stopped"
        return None

    def stop(self, number: int, grace: float) -> None:
        """Sends the signal, and kills it if it has not ended after `grace` seconds."""
        for each, seconds in ((number, grace), (signal.SIGKILL, _ANSWER_SECONDS)):
            with suppress(Outage):  # it has ended with its namespaces
                self._namespaces.ask("signal", pid=self.pid, number=each)
            until(lambda: self.exit is not None, seconds, pause=0.005)
