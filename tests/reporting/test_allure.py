"""Records as Allure results, from a run, from pytest's --alluredir, and as the real Allure reads them."""

import base64
import html
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kuberepro.base.errors import Inconclusive
from kuberepro.base.locations import ASSETS
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.reporting import allure_report, allure_results, allure_tool, history
from kuberepro.reporting.merging import RunResult, merge
from kuberepro.results.record import StepRecord
from support.commands import K8S, kuberepro
from support.files import scenario, write
from support.records import BROKEN, BUGGY, INCOMPLETE, REGRESSED, SKIPPED, record, stored

CONFIGMAP = """
subject: kubernetes
links: [https://example.org/issues/1]
proof: {1.29.4: %s}
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: old}}
outcomes:
  buggy: [{get: configmap/a, like: {data: {k: old}}}]
  fixed: [{get: configmap/a, like: {data: {k: new}}}]
"""


def results_in(folder):
    found = (json.loads(file.read_bytes()) for file in Path().glob(f"{folder}/*-result.json"))
    return {each["name"]: each for each in found}


def labels(result):
    return {(each["name"], each["value"]) for each in result["labels"]}


def shown_by_allure(*arguments):
    """The results inside the page, as Allure has understood them."""
    done = kuberepro("report", *arguments)
    assert "no Allure report" not in done.stderr
    embedded = re.findall(r'"data/test-results/\w+\.json", ?"([^"]+)"', Path("reports/allure.html").read_text())
    return [json.loads(base64.b64decode(each)) for each in embedded]


@pytest.mark.unit
def test_a_result_has_real_times_transcripts_links_and_its_evidence():
    step = StepRecord("create a", "passed", 100.25, 1.5, "> POST")
    modelled = {"subject": "olm", "build": "stand-in:buggy", "evidence": "stand-in", "links": ["https://example.org/1"]}
    allure_results.write(record(**BUGGY, **modelled, started=100, seconds=2, steps=[step]), Path("out"))
    result = results_in("out")["bug stand-in:buggy on 1.29.4: buggy"]
    [shown] = result["steps"]
    assert (result["start"], shown["start"], shown["stop"], result["stop"]) == (100_000, 100_250, 101_750, 102_000)
    assert Path("out", shown["attachments"][0]["source"]).read_text() == "> POST"
    assert (result["status"], result["links"][0]["url"]) == ("passed", "https://example.org/1")
    assert labels(result) >= {("evidence", "stand-in"), ("tag", "stand-in"), ("outcome", "buggy")}
    assert {"name": "kubernetes", "value": "1.29"} in result["parameters"]


def test_a_report_made_in_ci_does_not_name_the_job():
    stored("reports", record())
    job = {"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "acme/unannounced", "GITHUB_RUN_ID": "1"}
    assert kuberepro("report", env=job | {"GITHUB_SERVER_URL": "https://example.org"}).status == 0
    page = Path("reports/allure.html").read_text()
    embedded = b"".join(map(base64.b64decode, re.findall(r'\.json", ?"([\w+/=]+)"', page)))
    assert (b"bug on 1.29.4" in embedded, b"unannounced" in page.encode() + embedded) == (True, False)


@pytest.mark.unit
def test_a_description_stays_text():
    result, _ = allure_results.convert(record(title="<b>", description="<img src=x> & ![a](b)"), "id")
    assert result["descriptionHtml"].startswith(
        "<p><strong>&lt;b&gt;</strong></p><p>&lt;img src=x&gt; &amp; ![a](b)</p>"
    )


def test_allure_takes_nothing_for_a_retry_and_sorts_failures_into_categories():
    helm = {"subject": "helm", "build": "4.2.0"}
    cases = [
        record(version="1.32.2", **REGRESSED),
        record(version="1.32.3"),
        record(version="1.29.4", **INCOMPLETE),
        record(version="1.29.4", backend="kind", **BROKEN),
        record(version="1.29.4", role="proof", expected="buggy", status="failed"),
        record(version="1.29.4", build="./out", **SKIPPED),
        record("tool", **helm),
        record("tool", **helm | {"build": "4.1.3"}),
    ]
    stored("reports", *cases)
    shown = shown_by_allure()
    # Allure 2 goes by our history ids, and Allure 3 by its own.
    assert {each["historyId"] for each in shown} == set(map(allure_results.history_id, cases))
    assert [each["isRetry"] for each in shown] == [False] * len(cases)
    assert {(each["environment"], category["name"]) for each in shown for category in each["categories"]} == {
        ("1.32.2 local", "Regression"),
        ("1.29.4 local", "Incomplete fix"),
        ("1.29.4 kind", "Inconclusive"),
        ("1.29.4 local", "No longer reproduces"),
    }


def test_history_follows_a_minor_across_runs_and_patch_releases_and_takes_no_other_version():
    stored("previous", record(version="1.29.1", **BROKEN), record(version="1.30.3", **SKIPPED))
    stored("reports", record(version="1.29.4", **REGRESSED), record(version="1.30.3"))
    stored("reports", record(version="1.29.4"))
    shown = shown_by_allure("--since", "previous")
    assert {each["environment"]: [old["status"] for old in each["history"]] for each in shown} == {
        "1.29.4 local": ["failed", "broken"],
        "1.30.3 local": ["skipped"],
    }


def test_alluredir_gets_the_records_of_our_items_and_leaves_other_tests_alone(warm):
    for name, outcome in {"holds": "buggy", "regressed": "fixed", "marked": "buggy"}.items():
        scenario(CONFIGMAP % outcome, name)
    write("test_own.py", "def test_own(): pass")
    skipping = """
        def pytest_collection_modifyitems(items):
            next(item for item in items if item.name.startswith("marked")).add_marker("skip")
    """
    write("conftest.py", skipping)
    done = subprocess.run([sys.executable, "-m", "pytest", "--k8s", K8S, "--alluredir", "out"], capture_output=True)
    assert done.returncode == 1, done.stdout
    theirs, ours = results_in("out"), results_in("reports/runs/*/allure-results")
    assert {name: each["status"] for name, each in theirs.items()} == {
        "holds on 1.29.4: buggy": "passed",
        "regressed on 1.29.4: buggy": "failed",
        "marked on 1.29.4": "skipped",
        "test_own": "passed",
    }
    for name in ("holds on 1.29.4: buggy", "regressed on 1.29.4: buggy"):
        result = ours[name]
        same = ("start", "stop", "historyId", "parameters", "links")
        assert [theirs[name][key] for key in same] == [result[key] for key in same]
        assert labels(theirs[name]) >= labels(result)
        assert "> POST" in Path("out", theirs[name]["steps"][0]["attachments"][0]["source"]).read_text()
    assert json.loads(Path("out/categories.json").read_text()) == allure_results.CATEGORIES


@pytest.mark.unit
def test_the_lock_file_has_a_hash_for_every_package_and_no_address():
    lock = (ASSETS / "package-lock.json").read_text()
    assert "://" not in lock
    assert all(each["integrity"].startswith("sha512-") for name, each in json.loads(lock)["packages"].items() if name)


def test_a_platform_with_no_pinned_node_uses_the_one_on_path_or_says_what_it_needs(monkeypatch):
    store = Store()
    node, _ = allure_tool.command(store, print)
    monkeypatch.setattr(packages, "PLATFORM", "another-platform")
    monkeypatch.setenv("PATH", str(node.parent))
    assert allure_tool.command(store, print)[0] == node
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Inconclusive, match="or newer and npm on PATH"):
        allure_tool.command(store, print)


@pytest.mark.unit
def test_a_result_has_the_command_that_runs_it_again():
    result = record("bug@size=5", subject="helm", build="3.19.0", backend="kind", path="scenarios/a b")
    description = allure_results.convert(result, "a")[0]["descriptionHtml"]
    assert "kuberepro run './scenarios/a b@size=5' --backend kind --k8s 1.29.4 --build 3.19.0" in html.unescape(
        description
    )


@pytest.mark.unit
def test_history_keeps_a_night_whole_after_a_scenario_is_removed():
    older = [RunResult("last night", record(name)) for name in ("kept", "removed")]
    cells = merge([RunResult("tonight", record("kept"))])
    (point,) = allure_report._points(cells, history.before(cells, older), history.of_missing_cases(cells, older))
    assert sorted(each["name"] for each in point["testResults"].values()) == [
        "kept on 1.29.4: fixed",
        "removed on 1.29.4: fixed",
    ]
