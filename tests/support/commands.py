"""Running kuberepro, as a command and in this process."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from kuberepro.base.waiting import until
from kuberepro.loading import catalog
from kuberepro.options import Options
from kuberepro.reporting.terminal import Display
from kuberepro.session import Session

K8S = "1.29"


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def cases(self):
        return self.json["cases"]


def command(*arguments):
    return [sys.executable, "-m", "kuberepro", *map(str, arguments)]


def kuberepro(*arguments, env=None, stdin="", timeout=300):
    """Runs the command line as a user would."""
    done = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, text=True, env=os.environ | (env or {}), timeout=timeout
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Finished(done.returncode, done.stdout, done.stderr)


def run(*wanted, command="run", **options):
    """The results of running scenarios in this process. The default is all of ./scenarios, on 1.29."""
    with Session(Options(**{"k8s": K8S, **options}), Display()) as session:
        return session.run(getattr(session.planner, command)(catalog.select([str(each) for each in wanted])))


class Running:
    """The command line in the background, with temporary files of its own, by which its processes can be told."""

    def __init__(self, *arguments, env=None):
        self.temporary = Path(tempfile.mkdtemp(dir=Path.cwd()))
        environment = os.environ | {"TMPDIR": str(self.temporary)} | (env or {})
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command(*arguments), stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True, env=environment
        )

    def others(self):
        """Every process that it started, directly or not."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                # A step's TMPDIR may be a shorter one elsewhere, but its HOME is below ours.
                folders = [process.environ().get(name, "") for name in ("TMPDIR", "HOME")]
                if any(each.startswith(str(self.temporary)) for each in folders) and process.pid != self.process.pid:
                    found.append(process)
        return found

    def wait_for(self, program):
        def find():
            assert self.process.poll() is None, self.process.communicate()
            with suppress(psutil.Error):
                return next((each for each in self.others() if program in " ".join(each.cmdline())), None)

        return eventually(find)

    def finish(self):
        """Also asserts that it left no process and no temporary file."""
        stdout, stderr = self.process.communicate(timeout=200)
        assert "Traceback" not in stderr, stderr
        eventually(lambda: not self.others() and not list(self.temporary.iterdir()), 30)
        return Finished(self.process.returncode, stdout, stderr)


def eventually(probe, timeout=120):
    value = until(probe, timeout, pause=0.05)
    assert value, "it did not happen in time"
    return value


def pytest_(*arguments):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    return subprocess.run(
        [sys.executable, "-m", "pytest", *map(str, arguments)], capture_output=True, text=True, env=env
    )
