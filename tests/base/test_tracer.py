import subprocess
import sys
from pathlib import Path

import pytest

from kuberepro.base import tracer
from kuberepro.base.watchdog import kill_group

# As in a Go program, whose threads signal one another all the time, and of which any may exit.
EXITS_WHILE_SIGNALLED = """
import ctypes, os, signal, threading, time
threading.Thread(target=lambda: (time.sleep(0.3), os._exit(3))).start()
while True:
    ctypes.CDLL(None)["raise"](signal.SIGURG)
"""
# A busy machine, on which the tracer is slow to act on what it has seen.
SLOW_TRACER = """
import os, runpy, sys, time
look = os.waitid
os.waitid = lambda kind, *rest: (look(kind, *rest), time.sleep(0.03 if kind == os.P_ALL else 0))[0]
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


@pytest.mark.unit
@pytest.mark.skipif(sys.platform != "linux", reason="ptrace is used only on Linux")
def test_a_program_that_exits_while_its_first_thread_is_stopped_is_seen_to_end():
    report = Path("report")
    report.touch()
    program = [sys.executable, "-I", "-S", "-c", EXITS_WHILE_SIGNALLED]
    argv = [sys.executable, "-c", SLOW_TRACER, tracer.__file__, report, sys.executable, *program]
    child = subprocess.Popen(argv, start_new_session=True)
    try:
        assert child.wait(20) == 3
    finally:
        kill_group(child.pid)
    assert [line.split()[0:3:2] for line in report.read_text().splitlines()] == [["exec", "0"], ["exit", "3"]]
