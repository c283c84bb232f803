"""prove and verify, and which builds may answer for a subject."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from kuberepro.reporting import verification
from kuberepro.results.record import CheckRecord, Result
from kuberepro.running import tally
from support.commands import Running, eventually, kuberepro, run
from support.files import ROOT, scenario, write
from support.operators import on_op, operator
from support.tools import FAST, OUTCOMES

GOOD = "it.stdout == 'good'"


def control():
    """The result of the build that does nothing, from `prove` in this process."""
    return run(command="prove", settle=0.1)[-1]


def test_prove_repeats_each_build_and_tries_one_that_does_nothing(tool):
    done = kuberepro("prove", *FAST)
    assert done.status == 0
    assert [(case["build"], case["repeats"]) for case in done.cases] == [
        ("1.0.1", {"buggy": 3}),
        ("1.0.2", {"fixed": 3}),
    ]
    assert [(each["build"], each["observed"]) for each in done.json["controls"]] == [("idle", None)]


def test_prove_refuses_a_scenario_in_which_doing_nothing_is_a_fix(tool):
    file = tool / "scenario.yaml"
    file.write_text(file.read_text().replace("== 'good'", "!= 'bad'"))
    done = kuberepro("prove", *FAST)
    assert (done.status, done.cases[-1]["status"], done.json["headline"]) == (
        1,
        "failed",
        "Not proved: bug.",
    )


def test_doing_nothing_is_given_as_long_as_the_real_builds_need(tool, monkeypatch):
    monkeypatch.setattr(tally, "_SHORTEST_CONTROL", 0)
    steps = "[{id: it, run: mytool}, {id: slow, run: sleep 2, background: true}, {wait: slow.exit == 0}]"
    outcomes = "outcomes: {buggy: it.stdout == 'bad', fixed: it.stdout != 'bad'}"
    scenario(f"subject: mytool\nproof: {{1.0.1: buggy, 1.0.2: fixed}}\nsteps: {steps}\n{outcomes}")
    assert control().category == "fixed by doing nothing"


def test_and_not_the_whole_timeout(tool, monkeypatch):
    monkeypatch.setattr(tally, "_SHORTEST_CONTROL", 0)
    scenario(f"subject: mytool\nproof: {{1.0.1: buggy}}\ntimeout: 1m\n{OUTCOMES.replace(GOOD, '{get: configmap/a}')}")
    result = control()
    assert (result.status, "no outcome held" in result.reason, "60 s" in result.reason) == ("passed", True, False)


def test_a_control_that_an_outage_cut_short_proves_nothing(tool):
    killed = """{when: it.stdout == "", run: [sh, -c, 'kill -9 $$']}"""
    scenario(f"subject: mytool\nproof: {{1.0.1: buggy}}\n{OUTCOMES.replace('mytool}', 'mytool}, ' + killed)}")
    assert control().status == "inconclusive"


def test_a_controller_that_does_nothing_has_an_empty_log(warm):
    write("subjects/mine.yaml", "kind: controller")
    write("controller", "#!/bin/sh\necho failed; sleep 60")
    scenario("""
        subject: mine
        proof: {../../controller: buggy}
        outcomes:
          buggy: {log: mine, that: self.contains("failed")}
          fixed: {log: mine, that: '!self.contains("failed")', for: 200ms}
    """)
    assert control().category == "fixed by doing nothing"


@pytest.mark.parametrize("baseline", ["1.0.1", "none"])
def test_verify_refuses_it_too(tool, baseline):
    file = tool / "scenario.yaml"
    file.write_text(file.read_text().replace("== 'good'", "!= 'bad'"))
    done = kuberepro("verify", "bug", "--build", "/bin/true", "--baseline", baseline, *FAST)
    assert (done.status, "does nothing is fixed too" in done.json["headline"]) == (1, True)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("kubectl-sort-by-natural", ["--build", "v1.34.3-acme"], "write ./v1.34.3-acme"),
        ("kubectl-sort-by-natural", ["--build", "1.34.3-rc.1"], "only plain releases"),
        ("deployment-long-name", ["--build", "installed"], "--kubeconfig"),
        ("deployment-long-name", ["--build", "1.34", "--k8s", "1.29"], "give one"),
        ("deployment-long-name", ["--build", "1.34", "--out", "v1.34.3-acme/kubectl/x"], "cannot write"),
        ("kubeletconfig-pruning", ["--build", "crd-preserving.yaml"], "neither a version nor a file"),
    ],
)
def test_verify_never_tests_something_other_than_the_candidate(name, arguments, words):
    write("v1.34.3-acme/kubectl", "#!/bin/sh")
    done = kuberepro("verify", name, *arguments)
    assert (done.status, words in done.stderr) == (2, True), done.stderr


def test_prove_counts_a_skip_as_unproved_and_settles_for_ten_seconds(tool):
    file = tool / "scenario.yaml"
    file.write_text(f"{file.read_text()}\nsettle: 0\nrequires: {{kubernetes: '>=1.29'}}")
    done = kuberepro("prove", "--k8s", "1.25,1.29", "--json")
    assert (done.status, {case["settle"] for case in done.cases}) == (3, {10})


def test_prove_only_what_changed(tool):
    def git(line):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *line.split()],
            check=True,
            capture_output=True,
        )

    write(".gitignore", "reports")
    for line in ("init", "add -A", "commit -m first"):
        git(line)
    assert kuberepro("prove", "--changed", "HEAD", *FAST).cases == []
    shutil.copytree(tool, tool.with_name("new"))
    assert {case["scenario"] for case in kuberepro("prove", "--changed", "HEAD", *FAST).cases} == {"new"}


@pytest.mark.parametrize(
    ("top", "status", "headline"),
    [
        ("proof: {1.0.1: buggy}", 3, "Not proved: bug (no build under 'proof' is fixed;"),
        ("proof: {1.0.2: fixed}", 3, "Not proved: bug (no build under 'proof' is buggy)."),
        ("proof: {1.0.1: buggy}\nopen: true", 0, "Reproduced, with no fix yet: bug."),
    ],
)
def test_one_side_is_no_proof(tool, top, status, headline):
    scenario(f"subject: mytool\n{top}\n{OUTCOMES}")
    done = kuberepro("prove", *FAST)
    assert (done.status, done.json["headline"][: len(headline)]) == (status, headline)


def test_verify_writes_one_page_the_transcript_and_the_record(tool):
    done = kuberepro("verify", "bug", "--build", "bin/1.2.0", "--out", "ticket", *FAST)
    assert (done.status, done.json["headline"]) == (
        0,
        "VERIFIED: bin/1.2.0 was fixed in 8 of 8 attempts, and the baseline 1.0.1 showed the bug in 5 of 5. "
        "A build that has the baseline's bug passes at most 1 time in 1,000.",
    )
    record, page = json.loads(Path("ticket/verification.json").read_text()), Path("ticket/verification.md").read_text()
    checksum = subprocess.check_output(["sha256sum", "bin/1.2.0"], text=True).split()[0]
    assert (record["verified"], record["cases"][1]["digests"]["mytool"]) == (True, f"sha256:{checksum}")
    wanted = [
        checksum,
        record["cases"][1]["scenario_hash"],
        "| Result | shows the bug in 5 of 5 attempts | fixed in 8 of 8 attempts |",
        "| `buggy` | `it.stdout == 'bad'` | true | false |",
        """| `it.stdout` | `"bad"` | `"good"` |""",
        "ran as cluster admin",
        "kuberepro verify bug --k8s 1.29 --build bin/1.2.0 --settle 0.1",
    ]
    assert ([text for text in wanted if text not in page], "passed" in page) == ([], False)
    assert "$ mytool\ngood" in Path("ticket/transcript.md").read_text()
    assert kuberepro("verify", "bug", "--build", "bin/1.2.0", "--out", "ticket", *FAST).status == 2


def test_the_page_stays_one_page_and_its_text_stays_text(tmp_path):
    checks = [CheckRecord("buggy", f"a || `b{n}`\n# <b>", True, {f"v{n}": "x" * 5000}) for n in range(100)]
    usual = {"title": "a\n" * 99, "subject": "s", "backend": "local", "kubernetes": "v1.29.4", "evidence": "real"}
    results = [
        Result(f"bug-{n}", build=role, expected="fixed", role=role, status="passed", checks=checks, **usual)
        for n in range(50)
        for role in ("baseline", "candidate")
    ]
    verification.write(tmp_path, results, True, "headline", "command")
    page = (tmp_path / "verification.md").read_text()
    assert (len(page.splitlines()) <= 80, r"| `` a \|\| `b0` # <b> `` |" in page) == (True, True)


def flaky(name, showing):
    """A build that shows the bug on these calls."""
    calls = write(f"{name}.calls/.keep", "").parent
    script = f"n=1; until mkdir {calls}/$n 2>/dev/null; do n=$((n + 1)); done"
    write(name, f"#!/bin/sh\n{script}\ncase $n in {showing}) printf bad;; *) printf good;; esac")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--build", "1.1.0"], 1, "NOT VERIFIED: 1.1.0 was fixed in 0 of 8"),
        (["--build", "once"], 1, "fixed in 7 of 8"),
        (["--build", "1.2.0", "--build", "1.1.0"], 1, "1.2.0 was fixed in 8 of 8 attempts, 1.1.0 was fixed in 0 of 8"),
        (["--build", "1.2.0", "--baseline", "1.0.3"], 1, "did not show the bug: 0 of 20"),
        (["--build", "1.2.0", "--baseline", "once"], 3, "showed the bug in 1 of 60"),
        (["--build", "1.2.0", "--baseline", "rare", "--jobs", "1"], 0, "fixed in 28 of 28 attempts"),
        (["--build", "late", "--baseline", "rare", "--jobs", "1"], 1, "fixed in 27 of 28 attempts"),
        (["--build", "1.2.0", "--baseline", "1.1.1"], 3, "NOT VERIFIED"),
        (["--build", "1.2.0", "--baseline", "none"], 0, "with no baseline"),
    ],
)
@pytest.mark.slow
def test_verify_gives_the_candidate_more_attempts_the_rarer_the_bug_is(tool, arguments, status, words):
    flaky("once", "1"), flaky("rare", "*[02468]"), flaky("late", "25")
    done = kuberepro("verify", "bug", *arguments, *FAST)
    assert (done.status, words in done.json["headline"]) == (status, True), done.json["headline"]


def test_a_candidate_that_is_moved_starts_all_its_attempts_again(tool):
    flaky("mover", "8")
    Path("mover").write_text(Path("mover").read_text().replace("printf bad", "kubectl create namespace x"))
    done = kuberepro("verify", "bug", "--build", "mover", "--jobs", "1", *FAST)
    assert (done.cases[1]["repeats"], len(list(Path("mover.calls").glob("[0-9]*")))) == ({"fixed": 8}, 16)


@pytest.mark.parametrize("candidate", ["1.0.1", "bin/1.0.1", "copy"])
def test_a_candidate_that_is_the_baseline_is_refused(tool, candidate):
    shutil.copy("bin/1.0.1", "copy")
    done = kuberepro("verify", "bug", "--build", candidate, *FAST)
    assert (done.status, "is identical to the baseline" in done.stderr) == (2, True)


def test_the_same_wrapper_around_another_program_is_another_build(tool):
    for folder, version in (("old", "1.0.1"), ("new", "1.2.0")):
        shutil.copy(
            f"bin/{version}",
            write(f"{folder}/run", '#!/bin/sh\n"$(dirname "$(realpath "$0")")/real"').with_name("real"),
        )
    assert kuberepro("verify", "bug", "--build", "new/run", "--baseline", "old/run", *FAST).status == 0


def test_the_half_fix_that_trusts_the_last_triggered_image_is_not_fixed(warm):
    (case,) = kuberepro("run", "deploymentconfig-apply", "--build", "stand-in:shortcut", *FAST).cases
    assert case["observed"] == "stalled"


def test_a_stand_in_is_never_the_candidate_and_is_named_as_the_baseline(warm):
    assert kuberepro("verify", "operatorgroup-secret", "--build", "stand-in:fixed", *FAST).status == 2
    done = kuberepro("verify", "operatorgroup-secret", "--build", "installed", *FAST)
    assert (done.status, done.cases[1]["status"], done.cases[1]["evidence"]) == (3, "skipped", "real")
    assert "stand-in:buggy, a stand-in and not a real release," in done.json["headline"]


def test_the_control_tells_an_older_olm_from_this_bug(warm):
    shutil.copytree(ROOT / "scenarios/openshift/operatorgroup-secret", "scenarios/copy")
    file = Path("scenarios/copy/scenario.yaml")
    file.write_text(file.read_text().replace('the plan installs"', 'the plan installs"\n    timeout: 2s'))
    (case,) = kuberepro("run", "--build", "stand-in:prebug", *FAST).cases
    assert (case["status"], "control: with asecret" in case["reason"]) == ("inconclusive", True)


def test_an_external_controller_is_left_to_the_user(warm):
    operator("put('greeting'); idle()")
    scenario(on_op("outcomes: {buggy: {get: configmap/greeting}, fixed: {get: configmap/farewell}}"))
    running = Running("run", "--build", "external", *FAST)
    _, _, told = eventually(lambda: "yourself" in (line := running.process.stderr.readline()) and line).partition(
        "KUBECONFIG="
    )
    kubeconfig, _, namespace = told.strip(")\n").split()
    env = {"KUBECONFIG": kubeconfig, "NAMESPACE": namespace, "TMPDIR": str(Path.cwd())}
    with subprocess.Popen(["subjects/op-1.0.0"], env=env) as controller:
        done = running.finish()
        controller.kill()
    assert (done.status, done.cases[0]["expected"], done.cases[0]["observed"]) == (1, "fixed", "buggy")


def test_a_stand_in_never_answers_for_a_bug_that_needs_the_real_subject():
    scenario("subject: olm\nrequires: {real_subject: true}\nproof: {0.22.0: buggy, 0.23.1: fixed}\n" + OUTCOMES)
    assert [(each.status, "--pull" in each.reason) for each in run()] == [("skipped", True)] * 2
    assert "no stand-in models this bug" in run(build="stand-in:fixed")[0].reason
