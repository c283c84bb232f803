"""Timing commands. A command that fails is never given a time."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
KUBEREPRO = Path(sys.executable).with_name("kuberepro")
PYTEST = Path(sys.executable).with_name("pytest")

Command = Sequence[str | Path]


@dataclass
class Timing:
    seconds: float
    output: str
    own_megabytes: float = 0
    all_megabytes: float = 0
    own_cpu: float = 0  # seconds, as last sampled
    all_cpu: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s"


def _cpu_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def once(argv: Command, env: Mapping[str, str] | None = None, *, memory: bool = False) -> Timing:
    """With `memory`, the peak resident size and the processor time are sampled, of it alone and with its children."""
    with tempfile.TemporaryFile("w+") as output:
        began, own, total, own_cpu, before = time.perf_counter(), 0, 0, 0.0, _cpu_of_children()
        process = psutil.Popen(list(map(str, argv)), stdout=output, stderr=output, env=os.environ | dict(env or {}))
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                own_cpu = sum(process.cpu_times()[:2])
                own = max(own, size := process.memory_info().rss)
                total = max(total, size + sum(each.memory_info().rss for each in process.children(recursive=True)))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(min((time.perf_counter() - began) / 10 + 0.02, 2))  # sampling is not free
        status = process.wait()
        seconds = time.perf_counter() - began
        output.seek(0)
        text = output.read()
    if status:
        sys.exit(f"{' '.join(map(str, argv[:6]))} ... exited with {status}:\n{text[-3000:]}")
    return Timing(seconds, text, own / 1e6, total / 1e6, own_cpu, _cpu_of_children() - before)


def medians(rounds: int, *commands: Command, env: Mapping[str, str] | None = None) -> list[Timing]:
    """The commands take turns, so that a change in the machine's mood falls on all alike."""
    runs = [[once(command, env) for command in commands] for _ in range(rounds)]
    return [
        Timing(statistics.median(each.seconds for each in column), column[-1].output)
        for column in zip(*runs, strict=True)
    ]


@contextmanager
def warm(version: str) -> Iterator[str]:
    """Yields the path of its kubeconfig."""
    told = once([KUBEREPRO, "up", "--k8s", version]).output
    try:
        yield told.partition("KUBECONFIG=")[2].strip()
    finally:
        once([KUBEREPRO, "down", "--k8s", version])


def write(name: str, text: str) -> Path:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def small_scenarios(folder: str, count: int) -> Path:
    """Each applies a ConfigMap and asserts what was stored."""
    for number in range(count):
        write(
            f"{folder}/case-{number}/scenario.yaml",
            f"""title: Case {number}
known: {{fixed: ">=1.17"}}
steps:
  - apply: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{v: "{number}"}}}}
outcomes:
  buggy: [{{get: configmap/a, like: {{data: {{v: wrong}}}}}}]
  fixed: [{{get: configmap/a, like: {{data: {{v: "{number}"}}}}}}]
""",
        )
    return Path(folder)


def row(work: str, ours: object, other: object = "", result: str = "") -> None:
    print(f"| {work} | {ours} | {other} | {result} |", flush=True)
