"""The commands as functions of the package."""

from pathlib import Path

import pytest

import kuberepro
from kuberepro.options import OptionKeywords, flags
from support.commands import K8S
from support.files import scenario, write
from support.records import REGRESSED, record, stored


@pytest.fixture
def tool():
    """A tool whose 1.0.0 and 1.0.1 have the bug, and whose 1.0.2 has the fix."""
    for version, word in (("1.0.0", "wrong"), ("1.0.1", "wrong"), ("1.0.2", "right")):
        write(f"subjects/{version}", f"#!/bin/sh\necho {word} # {version}")
    write("subjects/say.yaml", "kind: tool\nversions: {1.0.0: 1.0.0, 1.0.1: 1.0.1, 1.0.2: 1.0.2}")
    scenario("""
        subject: say
        tags: words
        proof: {1.0.0: buggy, 1.0.2: fixed}
        steps: [{id: r, run: say}]
        outcomes: {buggy: r.stdout.contains("wrong"), fixed: r.stdout.contains("right")}
    """)


def test_run_selects_by_tag_and_takes_paths_as_text(tool, warm):
    scenario("outcomes: {buggy: ns == '', fixed: ns != ''}", "untagged")
    results = kuberepro.run(tag="words", k8s=K8S, reports="elsewhere", junitxml="out/junit.xml")
    assert [(each.scenario, each.observed) for each in results] == [("bug", "buggy"), ("bug", "fixed")]
    assert len(list(Path("elsewhere").rglob("results/*.json"))) == Path("out/junit.xml").read_text().count("<testcase")


def test_prove_and_verify_are_true_only_when_earned(tool):
    proved = kuberepro.prove(k8s=K8S)
    assert (bool(proved), proved.headline) == (True, "Proved 1 of 1 scenarios.")
    refused = kuberepro.verify("bug", build=Path("subjects/1.0.1"), k8s=K8S, out="ticket")
    assert (bool(refused), refused.status, refused.headline[:12]) == (False, 1, "NOT VERIFIED")
    assert "kuberepro verify bug --k8s 1.29 --build subjects/1.0.1" in Path("ticket/verification.md").read_text()


def test_bisect(tool, warm):
    found = kuberepro.bisect("bug", k8s=K8S)
    assert (found.status, [(each.before, each.after) for each in found.changes]) == (0, [("1.0.1", "1.0.2")])


@pytest.mark.unit
def test_report_affected_and_draft():
    stored("reports", record(**REGRESSED))
    pages = kuberepro.report(no_allure=True, out="pages")
    assert (pages.status, pages.document["cases"][0]["category"]) == (1, "regression")
    assert pages.files["grid"].is_file()

    bugs = kuberepro.affected("headless-service-affinity-*", k8s="1.34.0", to="1.34.3")
    assert [each["scenario"] for each in bugs.groups["fixed"]] == ["headless-service-affinity-warning"]

    drafted = kuberepro.draft(write("report.txt", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"), out="new")
    assert sorted(drafted.files) == sorted(each.name for each in Path("new").iterdir())


@pytest.mark.unit
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kuberepro.run(k8="1.29"), "no option 'k8'; did you mean 'k8s'"),
        (lambda: kuberepro.prove(build="1.0.0"), "takes no other"),
        (lambda: kuberepro.bisect("bug", build="1.0.0"), "chooses the builds itself"),
        (lambda: kuberepro.bisect(), "either a scenario or a command"),
        (lambda: kuberepro.verify(build="1.0.0"), "needs a scenario"),
    ],
)
def test_nothing_that_is_given_is_dropped(tool, call, message):
    with pytest.raises(kuberepro.BadInput, match=message):
        call()


@pytest.mark.unit
def test_every_option_is_typed_and_every_name_is_there():
    assert set(OptionKeywords.__annotations__) == set(flags())
    assert all(getattr(kuberepro, name).__name__ == name for name in kuberepro.__all__)
