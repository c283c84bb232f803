"""Runs a command, and reports how each process below it ends. A wrapper script can hide that from its own parent.

Usage: python -I -S tracer.py [--loopback] REPORT PROGRAM NAME ARGUMENT...

The command takes this process's place, so its ID and exit status are its own. A separate process follows it with
ptrace, and adds a line to REPORT for each event: `exec` or `exit` or `signal`, the process, a number, and its program.
Where ptrace is not allowed, the command runs all the same, and REPORT stays empty.

With --loopback, a socket that would listen on every interface listens on loopback instead. Unlike a network namespace,
that leaves the command able to reach whatever it could before.

It imports little, and nothing of kuberepro, because it starts before many commands.
"""

import ctypes
import os
import struct
import sys

# From <sys/ptrace.h>, <sys/prctl.h>, <sys/wait.h>, <elf.h> and <signal.h>.
_CONTINUE, _GET_SIGNAL_INFO, _SEIZE, _LISTEN = 7, 0x4202, 0x4206, 0x4208
_FOLLOW_FORKS_THREADS_AND_EXECS = 0x02 | 0x04 | 0x08 | 0x10
_FOLLOW_SECCOMP = 0x80
_EXEC_EVENT, _SECCOMP_EVENT, _STOP_EVENT = 4, 7, 128
_SET_PTRACER, _SET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 0x59616D61, 22, 38
_ALL_CHILDREN = 0x40000000
_EXECUTED_FILE = 31
_HUP, _INT, _TRAP, _PIPE, _TERM, _XFSZ = 1, 2, 5, 13, 15, 25
_DEFAULT, _IGNORE = 0, 1
# From <linux/audit.h>, <asm/unistd.h> and <sys/socket.h>.
_ARCHITECTURE_AND_BIND = {"x86_64": (0xC000003E, 49), "aarch64": (0xC00000B7, 200)}
_GET_DESCRIPTOR = 438
_IPV4, _IPV6, _STREAM = 2, 10, 1
_SOCKET_TYPE, _ONLY_IPV6 = (1, 3), (41, 26)  # each is a level and an option

_libc = ctypes.CDLL(None)
_libc.ptrace.argtypes = [ctypes.c_long] * 4
_libc.signal.argtypes = [ctypes.c_int, ctypes.c_void_p]


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _program_of(pid: int) -> bytes:
    """The file that the process was asked to run. For a script, /proc/PID/exe would give the interpreter."""
    try:
        address = dict(struct.iter_unpack("LL", _read(f"/proc/{pid}/auxv")))[_EXECUTED_FILE]
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            memory.seek(address)
            name = memory.read(4096).partition(b"\0")[0]
        return os.path.join(os.readlink(b"/proc/%d/cwd" % pid), name).replace(b"\n", b" ")
    except (OSError, KeyError):
        return b""


def _process_of(thread: int) -> int:
    try:
        return int(_read(f"/proc/{thread}/status").partition(b"\nTgid:")[2].split()[0])
    except (OSError, IndexError):
        return thread


def _sender_of_signal(pid: int) -> int:
    info = ctypes.create_string_buffer(128)
    _libc.ptrace(_GET_SIGNAL_INFO, pid, 0, ctypes.addressof(info))
    return int(struct.unpack_from("i", info, 16)[0])


def _take_stop(pid: int) -> int | None:
    """The event and the signal for which a thread has stopped. None if its process has begun to exit since.

    Waiting would never end then: a first thread is not reported as dead until we have reaped the others.
    """
    try:
        info = os.waitid(os.P_PID, pid, os.WSTOPPED | os.WNOHANG | _ALL_CHILDREN)
    except ChildProcessError:
        return None
    return info.si_status if info else None


def _stop_at_binds() -> None:
    """Makes the kernel tell the tracer of each bind(2), here and in all descendants."""
    architecture, bind = _ARCHITECTURE_AND_BIND.get(os.uname().machine, (0, 0))
    load, jump_if_equal, give, trace, allow = 0x20, 0x15, 0x06, 0x7FF00000, 0x7FFF0000  # from <linux/seccomp.h>
    instructions = [
        (load, 0, 0, 4),
        (jump_if_equal, 0, 3, architecture),
        (load, 0, 0, 0),
        (jump_if_equal, 0, 1, bind),
        (give, 0, 0, trace),
        (give, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in instructions))
    _libc.prctl(_SET_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _libc.prctl(_SET_SECCOMP, ctypes.c_ulong(2), struct.pack("HP", len(instructions), ctypes.addressof(code)))


def _socket_option(thread: int, descriptor: int, option: tuple[int, int]) -> int:
    """0 if it cannot be read."""
    process = os.pidfd_open(_process_of(thread))
    copy, value = _libc.syscall(_GET_DESCRIPTOR, process, descriptor, 0), ctypes.c_int()
    _libc.getsockopt(copy, *option, ctypes.byref(value), ctypes.byref(ctypes.c_int(4)))
    _libc.close(copy)
    os.close(process)
    return value.value


def _move_to_loopback(thread: int) -> None:
    """Changes the address of the bind(2) at which the thread has stopped, if that stands for every interface."""
    descriptor, pointer = (int(each, 16) for each in _read(f"/proc/{thread}/syscall").split()[1:3])
    with open(f"/proc/{thread}/mem", "r+b", buffering=0) as memory:
        family, port = struct.unpack("HH", os.pread(memory.fileno(), 4, pointer))
        offset, size = (4, 4) if family == _IPV4 else (8, 16)
        if family not in (_IPV4, _IPV6) or any(os.pread(memory.fileno(), size, pointer + offset)):
            return
        if not port and _socket_option(thread, descriptor, _SOCKET_TYPE) != _STREAM:
            return  # a client, as for DNS
        address = bytes((127, 0, 0, 1))
        if family == _IPV6 and not _socket_option(thread, descriptor, _ONLY_IPV6):
            address = bytes(10) + b"\xff\xff" + address
        elif family == _IPV6:  # a machine without ::1 has no other IPv6 address either
            address = bytes(15) + bytes([b"0001 01 80" in _read("/proc/net/if_inet6")])
        os.pwrite(memory.fileno(), address, pointer + offset)


def _follow(report: int) -> None:
    """Reports events until no traced process is left."""
    programs: dict[int, bytes] = {}
    senders: dict[tuple[int, int], int] = {}  # who first sent each process each signal

    def write(event: bytes, pid: int, number: int) -> None:
        os.write(report, b"%s %d %d %s\n" % (event, pid, number, programs[pid]))

    while True:
        try:
            # Looking without reaping lets us write the line before the process's parent hears of its end.
            info = os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT | _ALL_CHILDREN)
        except ChildProcessError:
            return
        assert info
        pid, number = info.si_pid, info.si_status
        programs.setdefault(pid, b"")
        if info.si_code == os.CLD_EXITED and _process_of(pid) == pid:
            write(b"exit", pid, number)
        elif info.si_code in (os.CLD_KILLED, os.CLD_DUMPED) and _process_of(pid) == pid:
            sender = senders.get((pid, number))
            asked_to_stop = number in (_HUP, _INT, _TERM) and sender != pid and sender in programs
            if not asked_to_stop and number != _PIPE:
                write(b"signal", pid, number)
        if info.si_code in (os.CLD_EXITED, os.CLD_KILLED, os.CLD_DUMPED):
            os.waitpid(pid, _ALL_CHILDREN)
            continue
        stop = _take_stop(pid)
        if stop is None:
            continue
        event, signal = stop >> 8, stop & 0xFF
        if event == _EXEC_EVENT:
            programs[pid] = _program_of(pid)
            write(b"exec", pid, 0)
        elif event == _SECCOMP_EVENT:
            try:  # noqa: SIM105  # contextlib is slow to import
                _move_to_loopback(pid)
            except (OSError, ValueError, OverflowError, struct.error):  # it has died, or the call is faulty
                pass
        elif not event and signal in (_HUP, _INT, _TERM):
            senders.setdefault((_process_of(pid), signal), _sender_of_signal(pid))
        stopped_by_job_control = event == _STOP_EVENT and signal != _TRAP
        _libc.ptrace(_LISTEN if stopped_by_job_control else _CONTINUE, pid, 0, 0 if event else signal)


def _start_tracer(report: str) -> None:
    """Returns once this process is traced. The tracer is a grandchild, so that the command has no unknown child."""
    command = os.getpid()
    _libc.prctl(_SET_PTRACER, ctypes.c_ulong(command), 0, 0, 0)  # Yama otherwise lets only ancestors trace
    if child := os.fork():
        os.waitpid(child, 0)
        return
    attached, attaching = os.pipe()
    try:
        if os.fork():
            os.close(attaching)
            os.read(attached, 1)
        elif _libc.ptrace(_SEIZE, command, 0, _FOLLOW_FORKS_THREADS_AND_EXECS | _FOLLOW_SECCOMP) == 0:
            os.close(attaching)
            for number in (_HUP, _INT, _TERM):
                _libc.signal(number, _IGNORE)
            _follow(os.open(report, os.O_WRONLY | os.O_APPEND))
    finally:
        os._exit(0)


def main(report: str, program: str, *argv: str, loopback: bool) -> None:
    _start_tracer(report)
    if loopback and b"\nTracerPid:\t0\n" not in _read("/proc/self/status"):  # with no tracer, every bind would fail
        _stop_at_binds()
    for number in (_PIPE, _XFSZ):  # Python ignores these, and the command would inherit that
        _libc.signal(number, _DEFAULT)
    # As we were given it: Python may have added LC_CTYPE to os.environ.
    pairs = (entry.partition(b"=") for entry in _read("/proc/self/environ").split(b"\0") if entry)
    try:
        os.execve(program, list(argv), {name: value for name, _, value in pairs})
    except OSError as error:
        print(f"cannot start {program}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


if __name__ == "__main__":
    has_option = sys.argv[1] == "--loopback"
    main(*sys.argv[1 + has_option :], loopback=has_option)
