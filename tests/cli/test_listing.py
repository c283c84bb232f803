"""list and affected, which need no cluster."""

import pytest

from support.commands import kuberepro
from support.files import scenario, write
from support.tools import OUTCOMES


@pytest.mark.unit
def test_list_shows_areas_and_needs():
    write("scenarios/node/a/scenario.yaml", f"title: a\nrequires: {{pods: true, kubernetes: '>=1.29'}}\n{OUTCOMES}")
    scenario(OUTCOMES, "b")
    assert [line.split() for line in kuberepro("list", "--area", "node").stdout.splitlines()[1:]] == [
        ["a", "node", "kubernetes", "pods,", "Kubernetes", ">=1.29", "a"]
    ]
    assert "did you mean 'node'?" in kuberepro("list", "--area", "nodes").stderr


def test_affected():
    for name, claims in {
        "cured": "proof: {1.30.4: buggy, 1.32.3: fixed}\nworkaround: Wait.",
        "stays": "proof: {1.29.4: buggy, 1.33.4: buggy}",
        "brought": "known: {fixed: '<1.32', buggy: '1.32'}",
        "unsure": "proof: {1.29.4: buggy, 1.31.4: fixed}",
        "gone": "proof: {1.24.3: buggy, 1.25.3: fixed}",
        "other": "subject: helm\nproof: {3.9.0: buggy}",
    }.items():
        scenario(f"{claims}\noutcomes: {{buggy: ns == '', fixed: ns != ''}}", name)
    arguments = ("affected", "--k8s", "v1.30.4-gke.1348000", "--to", "1.32")
    answer = kuberepro(*arguments, "--json").json
    groups = {
        name: [(each["scenario"], each["basis"]) for each in value]
        for name, value in answer.items()
        if isinstance(value, list)
    }
    assert groups == {
        "present": [("stays", "inferred")],
        "fixed": [("cured", "measured")],
        "introduced": [("brought", "inferred")],
        "unknown": [("unsure", None)],
        "unaffected": [("gone", "inferred")],
    }
    assert all(text in kuberepro(*arguments).stdout for text in ("workaround: Wait.", "Considered 5 bugs"))
