"""Where a case's commands run: a fresh copy of the scenario's folder, with its own HOME, KUBECONFIG and PATH."""

import os
import shutil
import stat
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from kuberepro.base.errors import Crash, Inconclusive
from kuberepro.base.files import is_script
from kuberepro.base.processes import Group, Process
from kuberepro.base.watchdog import if_we_die
from kuberepro.engine.crashes import CrashDetector, traced
from kuberepro.kube import kubeconfig
from kuberepro.scenario.scenario import Scenario

# Nothing else of the user's environment gets in: it may hold credentials, proxies, or settings that change a tool.
_INHERITED = ("LANG", "LC_ALL", "TZ", "PYENV_ROOT", "PYENV_VERSION", "LD_LIBRARY_PATH")

# Tools such as Terraform make Unix sockets in TMPDIR. A socket's path has at most 103 bytes on macOS and 107 on Linux.
_LONGEST_TMPDIR = 64


def _short_enough(stack: ExitStack, temporary: Path) -> Path:
    """The folder itself if a socket fits in it, and otherwise a private one in /tmp that goes with the stack."""
    if len(os.fsencode(temporary)) <= _LONGEST_TMPDIR:
        return temporary
    try:
        short = tempfile.TemporaryDirectory(prefix="kuberepro-", dir="/tmp", ignore_cleanup_errors=True)
    except OSError:  # most tools make no socket, and can do with the long one
        return temporary
    stack.enter_context(if_we_die("rm", "-rf", short.name))
    return Path(stack.enter_context(short))


class Workspace:
    def __init__(
        self,
        stack: ExitStack,
        root: Path,
        scenario: Scenario,
        access: kubeconfig.Access,
        namespace: str,
        wake: threading.Event,
    ) -> None:
        self._root = root
        self._is_kept = False
        self.copies, self.home, self.bin, temporary = (root / name for name in ("work", "home", "bin", "tmp"))
        # The copy lies deep enough for the files that the scenario names above its folder.
        depth = max((file.relative_to(scenario.folder).parts.count("..") for file in scenario.contents), default=0)
        above = scenario.folder.resolve().parts
        self.folder = self.copies.joinpath(*above[len(above) - depth :])
        for folder in (self.folder, self.home, self.bin, temporary):
            folder.mkdir(parents=True)
        stack.callback(self._remove)
        for file in scenario.contents:
            copy = self.folder / file.relative_to(scenario.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            copy.chmod(file.stat().st_mode | stat.S_IWUSR)
        self.kubeconfig = kubeconfig.write(self.home / "kubeconfig", access, namespace)
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "PATH": os.pathsep.join((str(self.bin), os.environ.get("PATH", os.defpath))),
            "HOME": str(self.home),
            "TMPDIR": str(_short_enough(stack, temporary)),
            "KUBECONFIG": str(self.kubeconfig),
            "NAMESPACE": namespace,
        }
        self.trace_everything = False  # also released tools, which may start the build under test
        self._group = stack.enter_context(Group(root, wake))
        self._no_wrappers: set[Path] = set()
        self._started: dict[CrashDetector, Path] = {}

    def add_plain_program(self, program: Path) -> None:
        """Names a program that needs no tracing unless it is a script, because its own exit status tells all."""
        if not is_script(program):
            self._no_wrappers.add(program.resolve())

    def start(
        self,
        name: str,
        argv: list[str],
        env: Mapping[str, str] | None = None,
        stdin: str = "",
        *,
        folder: str = ".",
        is_controller: bool = False,
    ) -> CrashDetector:
        """Starts a program, and gives what follows its process. A controller listens only on loopback."""
        env = self.env | dict(env or {})
        cwd = self.folder / folder
        if not cwd.is_dir() or not cwd.resolve().is_relative_to(self.copies.resolve()):
            raise Inconclusive(f"'{folder}' is not one of the case's folders, so nothing can run there")
        found = shutil.which(cwd / argv[0] if "/" in argv[0] else argv[0], path=env["PATH"])
        if not found:
            raise Crash(f"cannot start {argv[0]}: there is no such executable file")
        program, report = Path(found).resolve(), None
        if is_controller or self.trace_everything or program not in self._no_wrappers:
            report = self._root / f"trace-{len(self._started)}"
            argv = traced(report, str(found), argv, loopback=is_controller)
        process = self._group.start(
            name, argv, env=env, cwd=cwd, stdin=stdin, split=not is_controller, own_group=is_controller
        )
        detector = CrashDetector(process, report, env["PATH"])
        self._started[detector] = program
        return detector

    def leave_running(self, controller: Process) -> None:
        """Keeps the process, and the files that it uses, when the case and the run end."""
        self._is_kept = True
        self._group.release(controller)

    def _remove(self) -> None:
        if not self._is_kept:
            shutil.rmtree(self._root, ignore_errors=True)

    def may_have_run(self, program: Path) -> bool:
        """False only if every command was traced, and none of them started the program."""
        for detector, started in self._started.items():
            if not detector.is_traced or program.resolve() in {started, *map(Path.resolve, detector.programs)}:
                return True
        return False
