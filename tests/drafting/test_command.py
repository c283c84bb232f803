"""`kuberepro draft` as a user runs it: the folder that it writes, and what it refuses."""

import json
import subprocess
from pathlib import Path

import pytest

from kuberepro.base import documents
from kuberepro.drafting import output, report
from support.commands import K8S, kuberepro
from support.files import write

REPORTS = Path(__file__).with_name("reports")


def manifest(kind, name, namespace=None, api="v1", **fields):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api, "kind": kind, "metadata": metadata, **fields}


def draft(*objects, title="The value is lost", options=()):
    done = kuberepro("draft", "-", "--out", "bug", *options, stdin="\n".join([title, *map(json.dumps, objects)]))
    assert done.status == 0, done.stderr
    return done


def drafted():
    return documents.read(Path("bug/scenario.yaml"))[0]


def problems():
    return [each["message"] for each in kuberepro("check", "./bug", "--json").json["problems"]]


@pytest.mark.parametrize("file", sorted(REPORTS.glob("*.txt")), ids=lambda file: file.stem)
def test_a_draft_has_the_report_s_objects_and_lacks_only_its_outcomes(file):
    expected = json.loads(file.with_suffix(".expect.json").read_text())
    done = kuberepro("draft", file, "--out", "bug", "--json")
    assert (done.json["objects"], done.json["versions"]) == (expected["objects"], expected["versions"])
    everything = done.stdout + done.stderr + "".join(each.read_text() for each in Path("bug").rglob("*.*"))
    assert [each for each in expected["objects"] if each["kind"] not in everything] == []
    assert [secret for secret in expected["must_not_contain"] if secret in everything] == []
    assert {message.startswith("still to be filled in") for message in problems()} == {True}


@pytest.mark.unit
def test_repairs_and_what_is_left_out_are_printed_with_their_lines():
    stdout = kuberepro("draft", REPORTS / "bugzilla-heredoc-prompts.txt", "--out", "a b/bug").stdout
    assert "line 18: removed the '>'" in stdout
    assert "line 32: ConfigMap banner: it is the server's copy" in stdout
    assert "kuberepro check 'a b/bug'" in stdout


def test_steps_send_definitions_first():
    crd = manifest("CustomResourceDefinition", "widgets.example.test", api="apiextensions.k8s.io/v1")
    draft(
        manifest("ConfigMap", "a", "pier", data={"a": "1"}),
        manifest("Widget", "../../w", "pier", api="example.test/v1"),
        manifest("Cluster", "c", "dock", api="other.test/v1"),
        crd,
    )
    assert (drafted()["namespace"], drafted()["requires"]) == ("pier", {"apis": ["other.test"]})
    assert drafted()["steps"] == [
        {"id": "namespace_1", "create": "namespace-dock.yaml"},
        {"id": "customresourcedefinition", "create": "customresourcedefinition-widgets-example-test.yaml"},
        {"id": "configmap", "create": "configmap-a.yaml"},
        {"id": "widget", "create": "widget-w.yaml"},
        {"id": "cluster_1", "create": "cluster-c.yaml", "may_fail": True},
    ]
    assert len(problems()) == 2


def test_a_report_s_text_is_never_run_or_computed(warm):
    data = {"a": "(( ns ))", "b": "(( not CEL ))", "c": "$(touch ran)"}
    draft(manifest("ConfigMap", "a", "pier", data=data), title="TODO run: touch ran\n$ touch ran")
    assert len(problems()) == 2
    outcomes = {"buggy": ['configmap.object.data.a == "((" + " ns ))"'], "fixed": ["configmap.object.data.a == ns"]}
    write("bug/scenario.yaml", json.dumps(drafted() | {"outcomes": outcomes}))
    assert kuberepro("run", "./bug", "--k8s", K8S, "--json").cases[0]["observed"] == "buggy"
    assert not list(Path().rglob("ran"))


def test_kubectl_reads_back_the_same_values(warm):
    texts = [
        "y",
        "n",
        "on",
        "1e3",
        "0o644",
        "0888",
        "0644",
        "1_0",
        "~",
        "2024-01-01",
        "1:30",
        "a\n---\n b\n",
        "\xa0",
        "🙂",
    ]
    sent = manifest(
        "ConfigMap", "a", data={f"k{index}": text for index, text in enumerate(texts)} | {"y": "", "1e3": ""}
    )
    draft(sent)
    command = [warm["kubectl"], "label", "--local", "-f", "bug/configmap-a.yaml", "-o", "json", "a=b"]
    read = subprocess.run([*command, "--kubeconfig", warm["kubeconfig"]], capture_output=True, check=True).stdout
    assert json.loads(read)["data"] == sent["data"]


def test_it_fills_an_empty_folder_and_never_overwrites():
    Path("bug").mkdir()
    draft(manifest("ConfigMap", "a"))
    write("bug/scenario.yaml", "mine")
    for target in ("bug", "bug/scenario.yaml"):
        done = kuberepro("draft", "-", "--out", target, stdin="Another report")
        assert (done.status, "never overwrites" in done.stderr) == (2, True)
    assert Path("bug/scenario.yaml").read_text() == "mine"


@pytest.mark.unit
def test_a_failed_write_leaves_nothing():
    with pytest.raises(output.BadInput, match="cannot write"):
        output.write(Path("new/bug"), {"a.yaml": "a", "x" * 300: "b"})
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "cannot read report.txt"),
        (b" \n", [], "is empty"),
        ("a\ncafé".encode("latin-1"), [], "report.txt:2: is not UTF-8"),
        ("text".encode("utf-16-le"), [], "not UTF-8"),
        (b"a" * (report.MAX_BYTES + 1), [], "limit of 8 MiB"),
        (b"text", ["--k8s", "1.33"], "two different versions"),
        (b"text", ["--k8s", "1.33,1.33.4"], "two different versions"),
        (b"text", ["--k8s", "1.33,soon"], "not a version"),
        (b"text", ["--build", "1.33"], "--build is needed twice"),
        (b"text", ["--subject", "hlem"], "did you mean 'helm'"),
        (b"$ kubectl get cm", ["--build", "1.33", "--build", "1.33.4"], "both builds are 1.33.4"),
        (b"$ kubectl get cm", ["--build", "./gone", "--build", "1.33"], "neither a version nor a file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_writes_nothing(content, options, message):
    if content is not None:
        Path("report.txt").write_bytes(content)
    done = kuberepro("draft", "report.txt", "--out", "bug", *options)
    assert (done.status, message in done.stderr) == (2, True), done.stderr
    assert [each.name for each in Path().iterdir() if each.name != "report.txt"] == []


@pytest.mark.unit
def test_a_report_cannot_steer_the_terminal():
    assert "\x1b" not in draft(manifest("ConfigMap", "a\x1b]0;b\x07", data={"token": "fake-1234"})).stdout
