"""No build, scenario, option or failed clean-up is dropped in silence."""

import subprocess
from pathlib import Path

import pytest

import kuberepro as api
from kuberepro.base.errors import CleanupFailed
from kuberepro.cli.main import main
from kuberepro.engine.environment import Environment
from kuberepro.loading import catalog
from kuberepro.running.changed import changed_since
from support.commands import kuberepro, run
from support.files import scenario, write

QUICK = "outcomes: {buggy: ns == '', fixed: ns != ''}"
SAYS = "steps: [{id: r, run: tool}]\noutcomes: {buggy: r.stdout == 'bad', fixed: r.stdout == 'good'}"


def planned(*arguments):
    return [each["case"] for each in kuberepro("run", *arguments, "--plan", "--json").json["plan"]]


def test_repeated_options_make_a_matrix_or_are_refused():
    name = "helm-13462-rollback-kept-object"
    assert planned(name, "--k8s", "1.29", "--k8s", "1.30", "--build", "4.1.3", "--build", "4.2.0") == [
        f"{name}[{k8s}-{build}]" for k8s in ("1.29.4", "1.30.3") for build in ("4.1.3", "4.2.0")
    ]
    done = kuberepro("verify", name, "--build", "4.2.0", "--baseline", "4.1.3", "--baseline", "none")
    assert (done.status, "--baseline is given twice" in done.stderr) == (2, True)


@pytest.mark.parametrize(("k8s", "status"), [("1.29", 2), ("1.29,1.34", 2), ("all", 2), ("1.34", 0)])
@pytest.mark.parametrize("build", ["1.34.3", "mine"])
def test_a_build_of_kubernetes_must_agree_with_k8s(build, k8s, status):
    for name in ("apiserver", "controller-manager", "scheduler"):
        write(f"mine/kube-{name}", "#!/bin/sh\necho Kubernetes v1.34.9")  # FAKE, and never started
    assert kuberepro("run", "deployment-long-name", "--build", build, "--k8s", k8s, "--plan").status == status


def test_a_build_that_nothing_would_run_is_bad_input():
    write("subjects/mine.yaml", "kind: controller\ncommand: ['(( folder + \"/../manager\" ))']")
    write("subjects/tool.yaml", "kind: tool")
    write("manager", "#!/bin/sh"), write("other", "#!/bin/sh")
    scenario(f"subject: mine\nproof: {{../../manager: fixed}}\n{QUICK}", "controller")
    scenario(f"subject: tool\nproof: {{../../manager: fixed}}\n{QUICK}", "tool")
    assert kuberepro("run", "controller", "--plan").status == 0
    for name, words in (("controller", "never uses the build other"), ("tool", "no step that runs tool")):
        done = kuberepro("run", name, "--build", "other")
        assert (done.status, words in done.stderr) == (2, True)


def test_a_tool_that_no_command_started_gets_no_verdict(warm):
    write("subjects/tool.yaml", "kind: tool")
    write("good", "#!/bin/sh\nprintf good")
    for name, command in (("elsewhere", "printf good"), ("indirectly", "[sh, -c, tool]")):
        scenario(f"subject: tool\nproof: {{../../good: fixed}}\n{SAYS.replace('run: tool', f'run: {command}')}", name)
    elsewhere, indirectly = run()
    assert (elsewhere.observed, "nothing started" in elsewhere.reason, indirectly.observed) == (None, True, "fixed")


def test_a_linked_scenario_runs_with_the_projects_subjects_and_a_dead_link_is_named(tmp_path, monkeypatch):
    write("project/subjects/tool.yaml", "kind: tool\npackage: kubernetes-helm")
    write("elsewhere/bug/scenario.yaml", f"title: t\nsubject: tool\nproof: {{4.2.0: fixed}}\n{SAYS}")
    monkeypatch.chdir("project")
    Path("scenarios").mkdir()
    Path("scenarios/linked").symlink_to(tmp_path / "elsewhere/bug")
    Path("scenarios/loop").symlink_to(".")
    assert planned("--k8s", "1.29") == ["linked[1.29.4-4.2.0]"]
    Path("scenarios/dead").symlink_to("nowhere")
    assert "dead:1: is a link to nowhere" in kuberepro("check").stderr


def test_a_missing_proof_build_blocks_only_what_needs_it(warm):
    write("subjects/tool.yaml", "kind: tool")
    write("good", "#!/bin/sh\nprintf good")
    scenario(f"subject: tool\nproof: {{../../gone: buggy}}\n{SAYS}")
    assert kuberepro("run", "--build", "good").status == 0
    for arguments in (["run"], ["check"], ["verify", "bug", "--build", "good"]):
        assert "scenario.yaml:3: '../../gone' is neither" in kuberepro(*arguments).stderr


@pytest.mark.parametrize(
    ("changed", "selected"),
    [
        ("config/crd.yaml", ["bug"]),
        ("bin/old", ["bug"]),
        ("bin/helper.py", ["bug"]),
        ("bin/new", ["bug"]),
        ("operator.py", ["bug"]),
        ("common/map.yaml", ["other"]),
        ("bin/unrelated", []),
        (".gitignore", ["bug"]),
    ],
)
def test_prove_changed_sees_every_file_that_a_scenario_reads(changed, selected):
    manifest = "{apiVersion: v1, kind: ConfigMap}"
    for name in ("config/crd.yaml", "common/map.yaml", "bin/helper.py", "bin/new", "bin/unrelated", "operator.py"):
        write(name, manifest)
    write("bin/old", "#!/usr/bin/env python3\nimport helper")
    command = "[(( build.path )), '(( folder + \"/../operator.py\" ))']"
    write(
        "subjects/mine.yaml",
        f"kind: controller\ncrds: ../config/crd.yaml\nversions: {{1.0.0: ../bin/new}}\ncommand: {command}",
    )
    scenario(f"subject: mine\nproof: {{../../bin/old: buggy, 1.0.0: fixed}}\n{QUICK}")
    (scenario(QUICK, "other") / "map.yaml").symlink_to("../../common/map.yaml")
    write(".gitignore", "bin/new\n" if changed == ".gitignore" else "")  # git cannot tell whether that has changed
    for line in ("init", "add -A", "commit -m first"):
        git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
        subprocess.run([*git, *line.split()], check=True, capture_output=True)
    Path(changed).write_text(Path(changed).read_text() + "\n")
    assert [each.name for each in changed_since(catalog.select(), "HEAD")] == selected


def test_python_and_bisect_report_a_failed_clean_up(warm, monkeypatch, capsys):
    def fail(_):
        raise CleanupFailed("left behind: something")

    monkeypatch.setattr(Environment, "_tidy", fail)
    scenario("subject: kubectl\n" + SAYS.replace("run: tool", "run: printf good"))
    with pytest.raises(api.Inconclusive, match="left behind") as caught:
        api.run(k8s="1.29")
    assert caught.value.results[0].observed == "fixed"
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["bisect", "bug", "--k8s", "1.29", "--from", "1.34"]) == 3
    assert "left behind" in capsys.readouterr().err
