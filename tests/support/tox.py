"""Running the real tox."""

import os
import subprocess
import sys
from pathlib import Path

from support.files import ROOT


def tox(*arguments, root=ROOT, machine=("Linux", "x86_64")):
    """Runs tox, which is told that it is on this kind of machine."""
    script = "import platform, tox.run; platform.system = lambda: {!r}; platform.machine = lambda: {!r}; tox.run.run()"
    argv = [
        sys.executable,
        "-c",
        script.format(*machine),
        arguments[0],
        "-c",
        root,
        "--workdir",
        Path("tox").absolute(),
    ]
    env = {name: value for name, value in os.environ.items() if not name.startswith("TOX")} | {"NO_COLOR": "1"}
    return subprocess.run([*argv, *arguments[1:]], capture_output=True, text=True, env=env, cwd=root)


def tox_environments(root=ROOT):
    done = tox("list", "--no-desc", root=root)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.split()
