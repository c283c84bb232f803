"""`use`, `matrix` and `cleanup` on a real control plane."""

import base64
from pathlib import Path

import pytest

from support.commands import K8S, kuberepro, run
from support.files import scenario, write

pytestmark = pytest.mark.usefixtures("warm")


def test_each_combination_is_a_case_with_its_own_outcome():
    write("shared/object.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: (( params.name ))}}")
    write("shared/note.txt", "from outside the folder")
    write("shared/make.yaml", "steps: [{id: made, create: object.yaml, may_fail: true}, {id: read, run: cat note.txt}]")
    scenario("""
        matrix: {name: [good, BAD]}
        steps: [{use: ../../shared/make.yaml, with: {name: (( matrix.name ))}}]
        outcomes:
          buggy: made.code == 422
          fixed: made.object.metadata.name == matrix.name && read.stdout == "from outside the folder"
    """)
    assert {each.scenario: each.observed for each in run()} == {"bug@name=good": "fixed", "bug@name=BAD": "buggy"}


def test_a_folder_is_created_and_deleted():
    for name in ("a", "b"):
        write(f"config/{name}/object.yaml", f"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}")
    scenario("""
        steps: [{id: made, create: ../../config}, {id: gone, delete: ../../config}]
        outcomes: {buggy: size(made.objects) == 2 && gone.object.details.name == "a", fixed: ns == ""}
    """)
    assert run()[0].observed == "buggy"


@pytest.mark.parametrize(
    ("step", "status"),
    [("sleep: 0.01", "passed"), ("run: 'false'", "inconclusive"), ("{run: 'false', otherwise: skip}", "skipped")],
)
def test_cleanup_runs_whatever_the_verdict(step, status):
    log = Path("log").absolute()
    scenario(f"""
        steps:
          - create: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}
          - {step}
          - {{id: last, sleep: 0.01}}
        outcomes: {{buggy: {{get: configmap/a}}, fixed: ns == ""}}
        cleanup:
          - run: [sh, -c, "kubectl delete configmap a -o name >> {log}"]
          - {{run: [sh, -c, "echo last >> {log}"], when: "!last.skipped"}}
    """)
    (result,) = run()
    assert (result.status, result.failed_cleanup) == (status, [])
    assert log.read_text().split() == ["configmap/a", *(["last"] if status == "passed" else [])]


def test_a_failed_cleanup_is_reported_and_is_no_verdict():
    scenario("""
        steps: [{create: {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: swordfish-7341}}}]
        outcomes: {buggy: {get: secret/a}, fixed: ns == ""}
        cleanup:
          - run: [sh, -c, "kubectl get secret a -o jsonpath={.data.key} | rev >&2; exit 4"]
          - {name: goes on, delete: secret/a}
    """)
    done = kuberepro("run", "--k8s", K8S)
    assert done.status == 0
    assert "Warning: bug on v1.29.4: cleanup: " in done.stdout
    stored = next(Path("reports").glob("runs/*/results/*.json")).read_text()
    assert '"cleanup: goes on"' in stored
    assert '"observed": "buggy"' in stored
    assert base64.b64encode(b"swordfish-7341").decode()[::-1] not in stored + done.stdout


def test_cleanup_that_would_disturb_others_gets_a_cluster_of_its_own():
    scenario("""
        outcomes: {buggy: ns != "", fixed: ns == ""}
        cleanup: [{patch: namespace/kube-system, with: {metadata: {labels: {touched: "yes"}}}}]
    """)
    scenario("outcomes: {buggy: ns != '', fixed: ns == ''}", "neighbour")
    result = next(each for each in run() if each.scenario == "bug")
    assert (result.observed, result.failed_cleanup) == ("buggy", [])
    assert result.own_cluster


def test_only_the_cases_folders_are_served():
    scenario("steps: [{serve: ..}]\noutcomes: {buggy: ns != '', fixed: ns == ''}")
    assert "'..' is not one of the case's folders" in run()[0].reason


def test_a_command_runs_in_its_dir_and_sees_what_is_copied_into_place():
    write("scenarios/bug/inner/a.txt", "old")
    write("scenarios/bug/later/inner/a.txt", "new")
    scenario("""
        steps: [{id: before, run: cat a.txt, dir: inner}, {copy: later}, {id: after, run: cat a.txt, dir: inner}]
        outcomes: {buggy: before.stdout + after.stdout == "oldnew", fixed: ns == ""}
    """)
    assert run()[0].observed == "buggy"
    assert Path("scenarios/bug/inner/a.txt").read_text() == "old"
