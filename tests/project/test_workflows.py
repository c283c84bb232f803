"""The GitHub workflows, as far as they can be tried away from GitHub."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from kuberepro.cli.main import parser_for
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from support.files import ROOT, write
from support.records import REGRESSED, record, stored
from support.tox import tox_environments

WORKFLOWS = sorted(ROOT.glob(".github/workflows/*.yml"))
STEPS = [
    step for file in WORKFLOWS for job in yaml.safe_load(file.read_bytes())["jobs"].values() for step in job["steps"]
]


def lines_of(program):
    lines = (line.strip() for step in STEPS for line in step.get("run", "").splitlines())
    return sorted({line.partition(" >")[0] for line in lines if line.startswith(f"{program} ")})


def run_step(name):
    """As the runner would, with ./bin and this kuberepro first on PATH."""
    [script] = [step["run"] for step in STEPS if step.get("id") == name]
    path = os.pathsep.join([str(Path("bin").absolute()), str(Path(sys.executable).parent), os.environ["PATH"]])
    github = {"OUTPUT": "output", "STEP_SUMMARY": "summary", "REF_NAME": "main", "REPOSITORY": "owner/name"}
    env = os.environ | {"PATH": path} | {f"GITHUB_{key}": value for key, value in github.items()}
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env).returncode


def test_actionlint_finds_nothing():
    actionlint = packages.conda(Store(), "actionlint", "1.7.12").path / "bin/actionlint"
    argv = [actionlint, "-config-file", ROOT / ".github/actionlint.yaml", *WORKFLOWS]
    done = subprocess.run(argv, cwd=ROOT, capture_output=True, text=True)
    assert (len(WORKFLOWS), done.returncode, done.stdout + done.stderr) == (2, 0, "")


@pytest.mark.parametrize("line", lines_of("kuberepro"))
def test_every_command_line_parses(line):
    words = shlex.split(line)[1:]
    assert parser_for(words[0]).parse_args(words).command == words[0]


def test_tox_has_an_environment_for_every_job_of_the_matrix():
    assert run_step("matrix") == 0
    [line] = Path("output").read_text().splitlines()
    jobs = json.loads(line.removeprefix("matrix="))["include"]
    assert {job["backend"] for job in jobs} == {"local", "kind"}
    wanted = {name for line in lines_of("tox") if "$" not in line for name in line.split()[2].split(",")}
    for job in jobs:
        steps = [step for step in STEPS if step.get("if") == f"matrix.backend == '{job['backend']}'"]
        [call] = [step["run"] for step in steps if step["run"].startswith("tox ")]
        wanted.add(shlex.split(call.replace("$K8S", job["k8s"]))[2])
    assert wanted - set(tox_environments()) == set()


def test_the_first_night_compares_nothing_and_the_next_fails_on_a_regression():
    stored("reports", record())
    assert run_step("compare") == 0
    assert "nothing was compared" in Path("summary").read_text()
    Path("reports").rename("previous")
    stored("reports", record(**REGRESSED))
    assert run_step("compare") == 1
    assert "Flipped" in Path("reports/report.md").read_text()


@pytest.mark.unit
@pytest.mark.parametrize(
    ("nights", "status", "fetched"),
    [("echo 9 8 7", 0, ["8"]), ("echo 9", 0, []), ("true", 0, []), ("exit 4", 4, [])],
    ids=["past a night with no report", "no report yet", "first night", "GitHub fails"],
)
def test_the_last_night_with_a_report_is_fetched(nights, status, fetched):
    fake = f"""
        #!/bin/sh
        case "$*" in
          "run list"*) {nights} ;;
          api*/runs/[78]/*) echo 1 ;;
          "run download"*) mkdir -p "previous/$3" ;;
        esac
    """
    write("bin/gh", fake)
    assert (run_step("previous"), [each.name for each in Path().glob("previous/*")]) == (status, fetched)
