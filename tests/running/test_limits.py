"""--clusters and --fail-fast."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import kuberepro as api
from kuberepro.backends.local import Local
from kuberepro.loading import catalog
from kuberepro.options import Options
from kuberepro.reporting.terminal import Display
from kuberepro.running.tally import Tally, link
from kuberepro.session import Session
from support.commands import K8S, kuberepro
from support.files import scenario, write

FIXED = "outcomes: {buggy: ns == '', fixed: ns != ''}"
WRONG = "known: {fixed: '>=1.0'}\noutcomes: {buggy: ns != '', fixed: ns == ''}"
NOT_RUN = "not run: --fail-fast stopped the run at "


@pytest.fixture
def clusters(monkeypatch):
    """Counts the real clusters that are up."""
    state, lock, real_start = SimpleNamespace(now=0, most=0, started=0), threading.Lock(), Local.start

    @contextmanager
    def start(backend, spec):
        with lock:
            state.now, state.started = state.now + 1, state.started + 1
            state.most = max(state.most, state.now)
        try:
            with real_start(backend, spec) as cluster:
                yield cluster
        finally:
            with lock:
                state.now -= 1

    monkeypatch.setattr(Local, "start", start)
    return state


def on_its_own_cluster(text, name):
    scenario(f"cluster: {{exclusive: true}}\n{text}", name)


@pytest.mark.parametrize(("default", "limit"), [(8, 1), (1, 2)])
def test_clusters_sets_how_many_run_at_once(clusters, monkeypatch, default, limit):
    monkeypatch.setattr(Local, "width", default)
    for number in range(limit + 1):
        on_its_own_cluster(FIXED, f"bug-{number}")
    assert {each.status for each in api.run(k8s=K8S, clusters=limit)} == {"passed"}
    assert (clusters.started, clusters.most) == (limit + 1, limit)


def test_a_cluster_that_waits_for_more_cases_counts(clusters):
    scenario(FIXED, "shares")
    on_its_own_cluster(FIXED, "alone-1")
    on_its_own_cluster(FIXED, "alone-2")
    with Session(Options(k8s=K8S, clusters=2), Display(), linger=True) as session:
        for wanted in ("shares", "alone-*"):
            assert {each.status for each in session.run(session.planner.run(catalog.select([wanted])))} == {"passed"}
    assert (clusters.started, clusters.most) == (3, 2)


@pytest.mark.parametrize("command", [["run"], ["prove"], ["verify", "bug", "--build", K8S]])
def test_no_clusters_is_bad_input(command):
    scenario(FIXED)
    done = kuberepro(*command, "--clusters", "0")
    assert (done.status, "--clusters must be at least 1" in done.stderr) == (2, True)


def test_no_cluster_starts_after_the_first_failure(clusters):
    on_its_own_cluster(WRONG, "a")
    on_its_own_cluster(FIXED, "b")
    first, second = api.run(k8s=K8S, clusters=1, fail_fast=True)
    assert (first.status, second.status, second.reason) == ("failed", "skipped", f"{NOT_RUN}a[1.29.4]")
    assert (clusters.started, clusters.now) == (1, 0)


@pytest.mark.parametrize(
    ("text", "status"), [(WRONG, 1), (f"steps: [{{run: 'false'}}]\n{FIXED}", 3)], ids=["failed", "inconclusive"]
)
def test_a_running_case_is_stopped_and_reported_as_not_run(warm, text, status):
    scenario(text, "broken")
    scenario(f"steps: [{{sleep: 200s}}]\n{FIXED}", "slow")
    done = kuberepro("run", "--fail-fast", "--junitxml", "junit.xml", timeout=100)
    [row] = [line for line in done.stdout.splitlines() if line.startswith("slow ")]
    assert (done.status, NOT_RUN in row, "passed" in done.stdout) == (status, True, False)
    assert ElementTree.parse("junit.xml").find(".//skipped").get("message").startswith(NOT_RUN)
    [stored] = Path("reports").rglob("results/slow*.json")
    assert json.loads(stored.read_text())["status"] == "skipped"


def test_a_skip_does_not_stop_the_run(warm):
    scenario(f"requires: {{kubernetes: '<1.20'}}\n{FIXED}", "a")
    scenario(FIXED, "b")
    assert [each.status for each in api.run(fail_fast=True)] == ["skipped", "passed"]


def test_under_pytest_a_case_that_did_not_run_is_skipped(warm):
    scenario(WRONG, "broken")
    scenario(f"steps: [{{sleep: 200s}}]\n{FIXED}", "slow")
    argv = [sys.executable, "-m", "pytest", "scenarios", "--kuberepro-fail-fast", "-rs"]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=100)
    assert (done.returncode, "1 failed, 1 skipped" in done.stdout, NOT_RUN in done.stdout) == (1, True, True)


def tool(scripts):
    """A subject whose versions are these shell scripts."""
    for version, script in scripts.items():
        write(f"subjects/{version}", f"#!/bin/sh\n{script}")
    write("subjects/sayer.yaml", json.dumps({"kind": "tool", "versions": {each: each for each in scripts}}))


def says(name, proof):
    scenario(
        f"""
        subject: sayer
        proof: {proof}
        steps: [{{run: sayer, id: r, timeout: 200s}}]
        outcomes: {{buggy: r.stdout.contains("wrong"), fixed: r.stdout.contains("right")}}
        """,
        name,
    )


def test_a_proof_that_was_cut_short_proves_nothing(warm):
    scenario(
        """
        proof: {1.29.4: buggy, 1.30.3: fixed}
        steps: [{sleep: 1s}, {request: /version, id: r}]
        outcomes: {buggy: r.object.minor == "29", fixed: r.object.minor == "30"}
        """,
        "sound",
    )
    on_its_own_cluster(f"proof: {{1.29.4: buggy}}\n{FIXED}", "backwards")  # the shortest cases come last
    on_its_own_cluster(f"proof: {{1.29.4: fixed}}\n{FIXED}", "later")
    done = kuberepro("prove", "--fail-fast", "--clusters", "1", "--settle", "0", "--json", timeout=100)
    assert {case["status"] for case in done.cases if case["scenario"] == "sound"} == {"passed"}
    assert (done.status, "Proved" in done.stdout) == (1, False)
    assert done.json["headline"].startswith("Not proved: the run was cut short")


def test_a_verification_that_was_cut_short_verifies_nothing(warm):
    """One attempt of the good candidate's baseline is still running when another scenario fails."""
    first = Path("first").absolute()
    tool({"1.0.0": f"mkdir '{first}' && sleep 150; echo wrong", "1.0.1": "echo right"})
    says("bug", "{1.0.0: buggy, 1.0.1: fixed}")
    scenario(
        "subject: sayer\nproof: {1.0.1: buggy}\nsteps: [{sleep: 2s}, {run: sayer, id: r}]\n"
        "outcomes: {buggy: r.stdout.contains('right'), fixed: r.stdout == ''}",
        "cannot-tell",
    )
    build = write("candidate", "#!/bin/sh\necho right # mended")
    done = kuberepro("verify", "*", "--build", build, "--fail-fast", "--settle", "0", "--out", "out", "--json")
    sides = {case["role"]: case for case in done.cases if case["scenario"] == "bug" and case["role"] != "idle"}
    assert [sides[role]["reason"].startswith(NOT_RUN) for role in ("baseline", "candidate")] == [True, True]
    assert (done.status, done.json["headline"].startswith("NOT VERIFIED: the run was cut short")) == (1, True)
    assert json.loads(Path("out/verification.json").read_text())["verified"] is False
    assert Path("out/verification.md").read_text().startswith("# Fix not verified")


@pytest.mark.unit
def test_a_candidate_that_passed_every_attempt_is_cut_short_with_its_baseline():
    """It is the baseline that says how many attempts are enough."""
    tool({"1.0.0": "echo wrong", "1.0.1": "echo right"})
    says("bug", "{1.0.0: buggy, 1.0.1: fixed}")
    with Session(Options(k8s=K8S, build="1.0.1"), Display()) as session:
        tallies = {case.role: Tally(case) for case in session.planner.verify(catalog.select([]), None)}
    link(list(tallies.values()))
    baseline, candidate = tallies["baseline"], tallies["candidate"]
    for number in candidate.start_more():
        candidate.add(number, replace(candidate.case.blank_result(), status="passed"), shared=False)
    assert not candidate.was_cut_short
    baseline.add(0, replace(baseline.case.blank_result(), status="failed"), shared=False)
    baseline.add(1, replace(baseline.case.blank_result(), cause="interrupted"), shared=False)
    assert (baseline.was_cut_short, candidate.was_cut_short) == (True, True)


def test_a_baseline_that_sometimes_misses_the_bug_does_not_stop_a_verification(warm):
    tool({"1.0.0": f"mkdir '{Path('first').absolute()}' && echo right || echo wrong", "1.0.1": "echo right"})
    says("bug", "{1.0.0: buggy, 1.0.1: fixed}")
    done = kuberepro("verify", "bug", "--build", "1.0.1", "--fail-fast", "--clusters", "1", "--settle", "0", "--json")
    assert (done.status, done.json["headline"].startswith("VERIFIED")) == (0, True), done.stdout
