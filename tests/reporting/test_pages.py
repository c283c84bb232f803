"""Both pages in a real browser, made from a real run on two versions with one planted regression."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest

from kuberepro.results.record import Attachment, StepRecord
from support.browser import CHROMIUM, Browser
from support.commands import kuberepro
from support.files import scenario
from support.records import BROKEN, record, stored

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")

# A server refuses unknown fields on request only from 1.25 on. `known` wrongly claims that of 1.23 too.
PLANTED = """
subject: kubernetes
links: [https://example.org/issues/1]
known: {fixed: [">=1.23"]}
proof: {1.29.4: fixed, 1.17.5: buggy}
steps:
  - id: post
    may_fail: true
    request:
      method: POST
      path: (( "/api/v1/namespaces/" + ns + "/configmaps?fieldValidation=Strict" ))
      body: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, misspelt: 1}
outcomes:
  buggy: [{that: post.code == 201}]
  fixed: [{that: post.code == 400}]
"""
STEADY = """
subject: kubernetes
proof: {1.29.4: buggy}
known: {buggy: [">=1.17"]}
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: old}}
outcomes:
  buggy: [{get: configmap/a, like: {data: {k: old}}}]
  fixed: [{get: configmap/a, like: {data: {k: new}}}]
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with contextlib.closing(Browser(tmp_path_factory.mktemp("profile"))) as opened:
        yield opened


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("planted")):
        scenario(PLANTED, "planted")
        scenario(STEADY, "steady")
        stored("previous", record("planted", "1.23.1"))
        done = kuberepro("run", "--k8s", "1.23.6,1.29.4")
        assert done.status == 1, done.stdout + done.stderr
        # Only what the process supervisor needs: no Node and no Java.
        Path("bin").mkdir()
        for program in ("rm", "sleep"):
            Path("bin", program).symlink_to(shutil.which(program))
        done = kuberepro("report", "--since", "previous", env={"PATH": str(Path("bin").absolute())})
        assert (done.status, "no Allure report" in done.stderr) == (1, False), done.stderr
        return Path("reports").absolute()


def shown_rows(browser):
    return browser.value(
        "[...document.querySelectorAll('tr[data-words]:not([hidden]) b')].map(each => each.textContent)"
    )


def set_filter(browser, name, **properties):
    changed = f"Object.assign(document.getElementById('{name}'), {json.dumps(properties)})"
    browser.value(f"{changed}.dispatchEvent(new Event('input', {{bubbles: true}}))")


def test_the_grid_has_the_regression_under_its_version_and_opens_its_evidence(browser, pages):
    browser.open(pages / "grid.html")
    found = browser.value("""[...document.querySelectorAll('td .unexpected')].map(mark => {
        const middle = mark.getBoundingClientRect().x + mark.offsetWidth / 2;
        const above = [...document.querySelectorAll('th[scope=col]')].findLast(
            heading => heading.getBoundingClientRect().x < middle);
        return [mark.closest('tr').querySelector('b').innerText, above.innerText, mark.innerText];
    })""")
    assert found == [["planted", "1.23", "buggy"]]
    browser.value("document.querySelector('td .unexpected').click()")
    evidence = browser.until("document.querySelector('dialog[open]')?.textContent")
    assert all(each in evidence for each in ("regression", "v1.23.6", "fieldValidation=Strict", "HTTP 201"))
    browser.assert_it_stayed_on(pages / "grid.html")

    browser.open(pages / "allure.html", browser.value("document.querySelector('dialog a[href^=allure]').hash"))
    assert "planted on 1.23.6: buggy" in browser.text_with("regression: ")
    browser.click("Attachments")
    browser.click("transcript")
    browser.text_with("HTTP 201")
    browser.click("History")
    browser.until("document.querySelector('[data-testid=test-result-history-item]') != null")
    browser.assert_it_stayed_on(pages / "allure.html")


def test_allure_has_the_regression_in_its_environment_and_category(browser, pages):
    assert b"googletagmanager" not in (pages / "allure.html").read_bytes()
    browser.open(pages / "allure.html")
    browser.text_with("1.29.4 local")
    failures = """[...document.querySelectorAll('[data-testid=tree-leaf]')].map(leaf => [
        leaf.querySelector('[data-testid=tree-leaf-title]').innerText,
        leaf.querySelector('[data-testid=tree-leaf-status-failed]') != null])"""
    browser.click("All")
    browser.click("1.23.6 local")
    browser.until("!document.body.innerText.includes('1.29.4')")
    browser.click("steady")  # a group in which all passed starts folded
    browser.text_with("steady on")
    assert dict(browser.value(failures)) == {"planted on 1.23.6: buggy": True, "steady on 1.23.6: buggy": False}
    browser.click("Categories")
    assert "planted on 1.23.6: buggy" in browser.text_with("Regression")
    browser.assert_it_stayed_on(pages / "allure.html")


def test_the_grid_filters_by_text_subject_and_need_of_attention(browser):
    stored("reports", record("one", title="Lost Update"), record("two", **BROKEN), record("three", subject="helm"))
    kuberepro("report", "--no-allure")
    for name, properties, rows in [
        ("text", {"value": "update LOST"}, ["one"]),
        ("subject", {"value": "helm"}, ["three"]),
        ("attention", {"checked": True}, ["two"]),
    ]:
        browser.open("reports/grid.html")
        assert len(shown_rows(browser)) == 3
        set_filter(browser, name, **properties)
        assert shown_rows(browser) == rows


def test_markup_in_a_record_is_shown_as_text_on_both_pages(browser):
    markup = """"'></script><img id=planted src=http://127.0.0.1:9/a> ![b](http://127.0.0.1:9/b) $tables"""
    texts = dict.fromkeys(("title", "description", "subject", "build", "reason"), markup)
    steps, attachments = [StepRecord(markup, "passed", 1, 1, markup)], [Attachment(markup, "text/html", markup)]
    lists = {"tags": [markup], "links": ["javascript:void(0)"], "steps": steps, "attachments": attachments}
    stored("reports", record(markup, **BROKEN | texts | lists))
    assert kuberepro("report").status == 3
    intruders = "document.querySelectorAll('#planted, img[src^=http], a[href^=javascript]').length"
    browser.open("reports/grid.html")
    assert shown_rows(browser) == [markup]
    browser.value("document.querySelector('td .mark').click()")
    assert browser.until("document.querySelector('dialog h2')?.innerText") == markup
    assert browser.value(intruders) == 0
    browser.assert_it_stayed_on("reports/grid.html")
    browser.open("reports/allure.html", browser.value("document.querySelector('dialog a').hash"))
    browser.text_with(f"inconclusive: {markup}")
    assert browser.value(intruders) == 0
    browser.assert_it_stayed_on("reports/allure.html")
