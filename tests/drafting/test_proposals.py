"""`draft` with two real builds: from a report to a scenario that tells them apart, or to a reason why there is none."""

import json
from pathlib import Path

import pytest

from kuberepro.base import documents
from support.commands import K8S, kuberepro
from support.files import write

MISREAD = Path(__file__).with_name("misread")
POD = {"containers": [{"name": "a", "image": "registry.example.test/a:1"}]}


def draft(text, *options):
    done = kuberepro("draft", "-", "--out", "bug", *options, stdin=text)
    assert done.status == 0, done.stderr
    return done.stdout, documents.read(Path("bug/scenario.yaml"))[0]


def objects(title, *specs):
    made = ({"apiVersion": api, "kind": kind, "metadata": {"name": "a"}, "spec": spec} for api, kind, spec in specs)
    return "\n".join([title, *map(json.dumps, made)])


def is_proved():
    return "Proved 1 of 1" in kuberepro("prove", "./bug", "--settle", "1").stdout


def test_a_client_side_apply_tells_the_versions_apart_with_no_edit():
    _, scenario = draft((MISREAD / "both-refused-is-proposed-as-fix.txt").read_text(), "--k8s", "1.18,1.20")
    assert scenario["proof"] == {"1.18.8": "buggy", "1.20.3": "fixed"}
    assert "nodePort: Forbidden" in str(scenario["outcomes"]["buggy"])
    cases = kuberepro("run", "./bug", "--k8s", "1.18,1.20", "--json").cases
    assert sorted((each["build"], each["observed"]) for each in cases) == [("1.18.8", "buggy"), ("1.20.3", "fixed")]


def test_a_chart_is_proved_on_two_builds_of_helm():
    text = """The vendor's part of the version is lost
```
$ helm create shop
$ echo 'seen: {{ .Capabilities.KubeVersion.GitVersion }}' > shop/templates/seen.yaml
$ helm template a shop -s templates/seen.yaml --kube-version v1.33.4-acme.1
seen: v1.33.4
```
"""
    _, scenario = draft(text, "--build", "3.19.0", "--build", "3.18.5")
    assert (scenario["subject"], scenario["proof"]) == ("helm", {"3.19.0": "buggy", "3.18.5": "fixed"})
    assert is_proved()


def test_two_builds_of_a_controller_are_told_apart_by_what_they_do():
    for name, colour in (("old", "grey"), ("new", "red")):
        patch = json.dumps({"data": {"colour": colour, "painter": name}})
        write(name, f"#!/bin/sh\nuntil kubectl patch cm a -p '{patch}'; do sleep 0.3; done\nexec sleep 1h\n")
    write("subjects/painter.yaml", "kind: controller\ncommand: [(( build.path ))]\ntools: {kubectl: 1.29.4}")
    text = "The colour is wrong\n$ kubectl create configmap a"
    _, scenario = draft(text, "--subject", "painter", "--build", "./old", "--build", "./new", "--k8s", K8S)
    assert scenario["proof"] == {"../old": "buggy", "../new": "fixed"}
    assert scenario["outcomes"]["fixed"][0] == {"get": "configmaps/a", "that": 'self.data.colour == "red"'}


def test_what_differs_between_releases_is_shown_but_not_taken_for_the_bug():
    job = ("batch/v1", "Job", {"template": {"spec": POD | {"restartPolicy": "Never"}}})
    stdout, scenario = draft(objects("The colour is lost", ("v1", "Endpoints", {}), job), "--k8s", "1.25,1.34")
    assert "job: object.spec.podReplacementPolicy" in stdout
    assert "endpoints: warning" in stdout
    assert "the report's own symptom appears on neither side" in stdout
    assert "TODO" in str(scenario["outcomes"])


@pytest.mark.slow
def test_a_kind_that_a_version_lacks_is_named_and_nothing_is_proposed():
    text = objects("It is refused", ("policy/v1beta1", "PodDisruptionBudget", {"minAvailable": 1}))
    stdout, scenario = draft(text, "--k8s", "1.24,1.25")
    assert "1.25.3 cannot run the steps" in stdout
    assert "TODO" in str(scenario["outcomes"])
