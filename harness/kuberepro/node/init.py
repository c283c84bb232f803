"""Process 1 of a set of namespaces. It does there what kuberepro asks for on its standard input, which is a socket.

It exits when that socket closes, however kuberepro ends, and the kernel then kills all that runs in the namespaces.
It imports nothing of kuberepro, and nothing late, because a node's root folder is replaced while it runs.
"""

import array  # noqa: F401  # socket.recv_fds imports it on first use
import ctypes
import json
import os
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

_NEW_CGROUP_NAMESPACE = 0x02000000  # from <sched.h>

_libc = ctypes.CDLL(None, use_errno=True)
_status_pipes: dict[int, int] = {}  # for each child, where its exit status is to be written


def _reap(*_: object) -> None:
    """Collects the children that have ended, and the orphans that process 1 inherits."""
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            if pid in _status_pipes:
                with suppress(BrokenPipeError), os.fdopen(_status_pipes.pop(pid), "wb") as pipe:
                    pipe.write(b"%d" % os.waitstatus_to_exitcode(status))


def _spawn(request: dict[str, Any], status_pipe: int, stdin: int, output: int) -> int:
    streams = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate((stdin, output, output))]
    argv, env = request["argv"], {"PATH": os.environ["PATH"], **request["env"]}
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])  # it must not be reaped before it is on the list
    try:
        pid = os.posix_spawnp(argv[0], argv, env, file_actions=streams, setsigmask=[], setsigdef=[signal.SIGPIPE])
        _status_pipes[pid] = os.dup(status_pipe)
        return pid
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])


def _perform(request: dict[str, Any], descriptors: list[int]) -> dict[str, Any]:
    match request["do"]:
        case "spawn":
            return {"pid": _spawn(request, *descriptors)}
        case "signal" if request["pid"] in _status_pipes:
            os.kill(request["pid"], request["number"])
        case "write":
            Path(request["path"]).write_bytes(request["text"].encode())
        case "set-path":
            os.environ["PATH"] = request["path"]
        case "socket":
            return {"descriptor": socket.socket().detach()}
        case "unshare-cgroups" if _libc.unshare(_NEW_CGROUP_NAMESPACE):
            raise OSError(os.strerror(ctypes.get_errno()))
    return {}


def main() -> None:
    os.chdir("/")
    signal.signal(signal.SIGCHLD, _reap)
    channel = socket.socket(fileno=0)
    while True:
        message, received, _, _ = socket.recv_fds(channel, 2**17, 3)
        if not message:
            return
        for descriptor in received:
            os.set_inheritable(descriptor, False)
        try:
            answer = _perform(json.loads(message), received)
        except OSError as error:
            answer = {"error": str(error)}
        sent = [answer["descriptor"]] if "descriptor" in answer else []
        socket.send_fds(channel, [json.dumps(answer).encode()], sent)
        for descriptor in (*received, *sent):
            os.close(descriptor)


if __name__ == "__main__":
    main()
