"""The grid as a release engineer uses it, in a real browser. The records are made up."""

import contextlib
from pathlib import Path

import pytest

from kuberepro.results.record import CheckRecord, RequestRecord, StepRecord
from support.browser import CHROMIUM, Browser
from support.commands import kuberepro
from support.records import BUGGY, REGRESSED, record, stored

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")

MINORS = range(21, 35)
IS_OPEN = "document.querySelector('dialog').open"
FOCUSED = "document.activeElement.dataset.case"


def case(name, minor, **changed):
    result = record(name, f"1.{minor}.0", path=f"scenarios/{name}", **changed)
    began = result.started
    result.steps = [
        StepRecord("set up kubernetes 1 in kr-a", "passed", began, 1),
        StepRecord("restart op", "passed", began + 2, 1),
    ]
    result.requests = [
        RequestRecord("list widgets", 200, began + 1),
        RequestRecord("patch widgets/a", 500, began + 3, 2, True),
    ]
    result.checks = [
        CheckRecord(each, f"is_{each}", each == result.observed, {"made.code": "422"}) for each in ("fixed", "buggy")
    ]
    return result


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    def night(is_last):
        yield from (case("cured", minor, **(BUGGY if minor < 30 else {})) for minor in MINORS)
        yield from (case(f"steady-{number:02}", minor) for number in range(30) for minor in MINORS)
        yield case("lost", 34, **(REGRESSED | {"scenario_hash": "edited"} if is_last else {}))
        yield from (case("removed", minor) for minor in ([] if is_last else (33, 34)))

    with contextlib.chdir(tmp_path_factory.mktemp("nights")):
        stored("previous", *night(False))
        stored("reports", *night(True))
        assert kuberepro("report", "--since", "previous").status == 1
        return Path("reports").absolute()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with contextlib.closing(Browser(tmp_path_factory.mktemp("profile"))) as opened:
        yield opened


@pytest.fixture
def browser(chromium, pages):
    chromium.call("Emulation.clearDeviceMetricsOverride")
    chromium.open(pages / "grid.html")
    yield chromium
    assert chromium.complaints == []


def rows(browser):
    return browser.value(
        "[...document.querySelectorAll('tr[data-words]:not([hidden])')].map(row => row.dataset.scenario)"
    )


def choose(browser, **values):
    for name, value in values.items():
        change = "checked = true" if value is True else f"value = {value!r}"
        browser.value(f"{name}_ = document.getElementById('{name}'); {name}_.{change}")
        browser.value(f"{name}_.dispatchEvent(new Event('input', {{bubbles: true}}))")


def open_case(browser, address):
    browser.value(f"""document.querySelector('td [data-case="{address}"]').click()""")
    return browser.until(f"{IS_OPEN} && document.querySelector('dialog').innerText")


@pytest.mark.parametrize(
    ("filters", "shown"),
    [
        ({"outcome": "buggy", "version": "1.29.0 local", "outcome2": "fixed", "version2": "1.30.0 local"}, ["cured"]),
        ({"outcome": "buggy", "version": "1.34.0 local"}, ["lost"]),
        ({"text": "buggy"}, ["cured", "lost"]),
        ({"text": "regression"}, ["lost"]),
        ({"attention": True}, ["lost", "removed"]),
    ],
)
def test_filters_survive_a_reload(browser, pages, filters, shown):
    choose(browser, **filters)
    assert rows(browser) == shown
    browser.open(pages / "grid.html", browser.value("location.hash"))
    assert rows(browser) == shown


def test_back_closes_the_panel_and_its_address_opens_it_again(browser, pages):
    choose(browser, text="cured")
    open_case(browser, "cured on 1.29.0 local")
    shared = browser.value("location.hash")
    browser.value("history.back()")
    browser.until(f"!{IS_OPEN}")
    assert rows(browser) == ["cured"]
    browser.open(pages / "grid.html", shared)
    browser.text_with("cured on v1.29.0")
    browser.press("Escape")
    browser.until(f"!{IS_OPEN} && location.hash == '#text=cured'")


def test_a_case_shows_its_checks_its_other_side_its_command_and_its_timeline(browser):
    text = " ".join(open_case(browser, "cured on 1.28.0 local").split())
    assert "Why it is buggy true is_buggy made.code = 422 Why it is not fixed false is_fixed" in text
    assert "kuberepro run ./scenarios/cured --k8s 1.28.0 Copy The scenario is in scenarios/cured." in text
    assert "list widgets: 200 2.00 s1. restart op 3.00 spatch widgets/a: 500, 2 times (a fault of the scenario)" in text
    browser.click("cured on 1.30.0 local")
    browser.text_with("fixed, as expected")


def test_a_line_of_the_banner_opens_the_case_with_what_it_was(browser):
    browser.value("document.querySelector('.notice a').click()")
    text = browser.text_with("It was fixed on v1.34.0, on 2027-01-15")
    assert "The scenario has been edited since then." in text


def test_a_removed_scenario_is_counted_everywhere(browser):
    text = browser.value("document.querySelector('header').innerText")
    assert all(
        each in text for each in ("437 cases", "2 missing", "3 cases need attention", "since the previous results")
    )
    assert browser.value("document.querySelectorAll('td .attention').length") == 3


def test_a_phone_reaches_every_column_and_the_whole_panel(browser):
    browser.call("Emulation.setDeviceMetricsOverride", width=360, height=700, deviceScaleFactor=2, mobile=True)
    assert browser.value("[innerWidth, document.documentElement.scrollWidth]") == [360, 360]
    last = """td [data-case="cured on 1.34.0 local"]"""
    browser.value(f"document.querySelector('{last}').scrollIntoView()")
    x, y = browser.middle_of(last)
    assert browser.value(f"document.elementFromPoint({x}, {y}).dataset.case") == "cured on 1.34.0 local"
    open_case(browser, "lost on 1.34.0 local")
    assert browser.value("document.querySelector('.close').getBoundingClientRect().right") <= 360
    assert browser.value("document.querySelector('dialog').scrollWidth") <= 360


def test_a_drag_out_of_the_panel_leaves_it_open_and_a_click_beside_it_closes_it(browser):
    open_case(browser, "lost on 1.34.0 local")
    browser.drag(browser.middle_of("dialog pre"), (20, 300))
    assert browser.value(f"new Promise(done => setTimeout(() => done({IS_OPEN}), 300))")
    browser.drag((20, 300), (20, 300))
    browser.until(f"!{IS_OPEN}")


def test_arrow_keys_move_between_cells_and_the_focus_stays_visible(browser):
    assert browser.value("[...document.querySelectorAll('td .mark')].filter(mark => mark.tabIndex == 0).length") == 1
    browser.value("document.getElementById('attention').focus()")
    browser.press("Tab", "ArrowRight", "ArrowDown")
    assert browser.value(FOCUSED) == "lost on 1.34.0 local"  # the row's only cell
    for key in ["PageDown"] * 4 + ["ArrowUp"] * 29:
        browser.press(key)
        top = "document.activeElement.getBoundingClientRect()"
        assert browser.value(f"document.elementFromPoint({top}.x + 5, {top}.y + 2) == document.activeElement")
    browser.press("Home", "Enter")
    browser.text_with("steady-00 on v1.21.0")
    browser.press("Escape")
    browser.until(f"{FOCUSED} == 'steady-00 on 1.21.0 local'")


def test_allure_tells_earlier_outcomes_and_numbers_steps_as_we_do(browser, pages):
    open_case(browser, "lost on 1.34.0 local")
    browser.open(pages / "allure.html", browser.value("document.querySelector('dialog a[href^=allure]').hash"))
    text = browser.text_with("restart op")
    assert "set up kubernetes" not in text
    browser.click("History")
    browser.until("document.querySelector('[data-testid=test-result-history-item] button')?.click() ?? true")
    browser.text_with("fixed on v1.34.0")


def test_allure_has_no_empty_chart(browser, pages):
    browser.open(pages / "allure.html", "#charts")
    text = browser.text_with("Status by run")
    assert [each for each in ("No results", "No history") if each in text] == []
