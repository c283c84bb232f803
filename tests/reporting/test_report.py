"""`kuberepro report` on stored records: merging, the grid, and what changed."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.reporting import changes, grid_text
from kuberepro.reporting.grid import Grid
from kuberepro.reporting.merging import RunResult, merge
from support.commands import kuberepro
from support.records import (
    BROKEN,
    BUGGY,
    FIXED,
    INCOMPLETE,
    REGRESSED,
    SKIPPED,
    UNRECORDED_BUGGY,
    UNRECORDED_FIXED,
    record,
    stored,
)


def cells(*results):
    return merge(RunResult(f"run-{each.id}", each) for each in results)


def report(*arguments):
    return kuberepro("report", "--no-allure", *arguments)


def rows(output):
    return [line.split() for line in output.splitlines()]


def test_folders_merge_into_one_row_that_shows_where_the_bug_went():
    stored("a", record(version="1.9.1", **BUGGY), record(version="1.30.3", **REGRESSED))
    stored("b/deeper", record(version="1.29.4"), record(version="1.29.4", backend="kind", **SKIPPED))
    done = report("a", "b")
    assert done.status == 1
    assert rows(done.stdout)[:3] == [
        ["RUNS", "local", "kind"],
        ["1.9", "1.29", "1.30", "1.29"],
        ["bug", "BUG", "fix", "BUG!", "-"],
    ]
    assert "bug on 1.30.3 local: regression" in done.stdout
    assert "| bug | kubernetes | BUG | fix | **BUG!** | - |" in Path("reports/report.md").read_text()


def test_two_patch_releases_of_a_minor_get_a_column_each():
    stored("reports", record(version="1.32.2", **BUGGY), record(version="1.32.3"))
    assert rows(report().stdout)[1:3] == [["1.32.2", "1.32.3"], ["bug", "BUG", "fix"]]


def test_a_later_pass_counts_but_does_not_hide_the_earlier_failure():
    first = stored("reports", record(**REGRESSED))
    stored("reports", record())
    done = report()
    assert ["bug", "fix*"] in rows(done.stdout)
    assert "now fixed, but buggy (regression) in an earlier run" in done.stdout
    [case] = report("--json").cases
    assert case["earlier"] == [{"run": first.name, "status": "failed", "observed": "buggy"}]


@pytest.mark.unit
def test_an_interrupted_run_keeps_what_it_finished_in_the_column_of_the_rest():
    finished = record("done", backend="k3s", kubernetes="v1.29.4+k3s1")
    stored("reports", finished, unfinished=[record("cut", backend="k3s", **BROKEN)])
    done = report()
    assert rows(done.stdout)[1:4] == [["1.29"], ["cut", "?"], ["done", "fix"]]
    assert "planned, but no result" in done.stdout


@pytest.mark.unit
def test_prove_and_verify_stay_out_of_the_runs_and_idle_is_in_no_table():
    helm = {"subject": "helm", "build": "4.2.0"}
    idle = record(subject="helm", build="idle", role="idle", expected="not fixed", status="failed")
    grid = Grid(
        cells(record(**helm), record(**helm, role="proof"), record(**helm, role="candidate", **REGRESSED), idle)
    )
    shown = {table.name: [mark.word for line in table.lines for mark in line.marks.values()] for table in grid.tables}
    assert shown == {"Runs": ["fixed"], "Proofs": ["fixed"], "Verifications": ["buggy"]}
    assert "fixed by doing nothing" in grid_text.markdown(grid)


def test_stand_ins_are_named_and_counted_apart():
    stored("reports", record(), record("other", subject="olm", build="stand-in:fixed", evidence="stand-in"))
    done = report()
    assert ["other", "stand-in:fixed", "fix"] in rows(done.stdout)
    assert "real: 1 passed; stand-in: 1 passed" in done.stdout


@pytest.mark.parametrize(
    ("before", "after", "kind", "worse"),
    [
        (FIXED, REGRESSED, "flipped", True),
        (BUGGY, {"expected": "buggy", "status": "failed"}, "flipped", True),
        (BROKEN, REGRESSED, "flipped", True),
        (INCOMPLETE, REGRESSED, "flipped", True),
        (REGRESSED, INCOMPLETE, "flipped", False),
        (UNRECORDED_FIXED, UNRECORDED_BUGGY, "flipped", True),
        (UNRECORDED_BUGGY, UNRECORDED_FIXED, "flipped", False),
        (FIXED, BROKEN, "inconclusive", True),
        (REGRESSED, BROKEN, "inconclusive", True),
        (FIXED, SKIPPED, "skipped", True),
        (REGRESSED, SKIPPED, "skipped", True),
        (BROKEN, SKIPPED, "skipped", False),
        (FIXED, None, "missing", True),
        (SKIPPED, None, "missing", False),
        (None, FIXED, "new", False),
        (None, REGRESSED, "new", True),
        (REGRESSED, FIXED, "recovered", False),
        (BROKEN, BUGGY, "recovered", False),
        (FIXED, {"scenario_hash": "another"}, "edited", False),
    ],
)
def test_each_change_has_its_kind(before, after, kind, worse):
    old, new = (cells() if each is None else cells(record(**each)) for each in (before, after))
    assert [(each.kind, each.worse) for each in changes.compare(old, new)] == [(kind, worse)]


_endings = st.sampled_from([FIXED, BUGGY, REGRESSED, INCOMPLETE, BROKEN, SKIPPED, UNRECORDED_BUGGY])
_nights = st.dictionaries(st.tuples(st.sampled_from("ab"), st.sampled_from(["1.29.4", "1.32.2", "1.32.3"])), _endings)


@given(_nights, _nights)
def test_no_case_that_passed_stops_passing_in_silence(before, after):
    old, new = (cells(*(record(*key, **ending) for key, ending in night.items())) for night in (before, after))
    assert changes.compare(old, old) == []
    worse = {each.key.across_patches for each in changes.compare(old, new) if each.worse}
    for place, cell in old.items():
        heirs = [new[place]] if place in new else [new[p] for p in new if p.across_patches == place.across_patches]
        if cell.result.status == "passed" and not any(each.result.status == "passed" for each in heirs):
            assert place.across_patches in worse


@pytest.mark.unit
def test_a_new_patch_release_is_compared_with_the_one_it_replaces():
    old = cells(record(version="1.29.4"), record("other", "1.29.4"))
    [change] = changes.compare(old, cells(record(version="1.29.9"), record("other", "1.29.9", **REGRESSED)))
    assert (change.kind, change.key.row.scenario, change.before.kubernetes) == ("flipped", "other", "v1.29.4")


def test_a_wrong_outcome_is_red_on_every_night_and_what_changed_only_leads_the_summary():
    stored("monday", record())
    stored("tuesday", record(**REGRESSED, scenario_hash="edited"))
    stored("wednesday", record(**REGRESSED, scenario_hash="edited"))
    worse = report("tuesday", "--since", "monday", "--json")
    [change] = worse.json["changes"]
    assert (worse.status, change["edited"], change["before"]["observed"]) == (1, True, "fixed")
    assert json.loads(Path("reports/report.json").read_text()) == worse.json
    assert "## Flipped (worse)\n\n- bug on 1.29.4 local: fixed" in Path("reports/report.md").read_text()
    still = report("wednesday", "--since", "tuesday")
    assert (still.status, "Nothing changed; 1 case has a wrong outcome" in still.stdout) == (1, True)
    assert report("monday", "--since", "tuesday").status == 0
    assert report("monday", "--since", "monday").status == 0


@pytest.mark.parametrize(
    ("nights", "statuses"),
    [
        ([REGRESSED, REGRESSED, FIXED], [1, 1, 0]),
        ([BROKEN, BROKEN, FIXED], [3, 3, 0]),
        ([UNRECORDED_FIXED, BROKEN, UNRECORDED_BUGGY, UNRECORDED_BUGGY, UNRECORDED_FIXED], [0, 1, 1, 1, 0]),
        ([UNRECORDED_FIXED, SKIPPED, UNRECORDED_BUGGY, BUGGY], [0, 1, 1, 0]),
        ([UNRECORDED_BUGGY, BROKEN, UNRECORDED_BUGGY], [0, 1, 0]),
        ([UNRECORDED_FIXED, *[UNRECORDED_BUGGY] * 12], [0, *[1] * 12]),
    ],
)
def test_each_night_is_judged_against_the_last_definite_outcome(nights, statuses):
    found = []
    for number, ending in enumerate(nights):
        stored(str(number), record(**ending))
        found.append(report(number, "--out", number, *(["--since", number - 1] if number else [])).status)
    assert found == statuses


@pytest.mark.unit
def test_fixed_then_inconclusive_then_buggy_is_told_as_a_regression():
    stored("before", record(**UNRECORDED_FIXED))
    stored("before", record(**BROKEN))
    stored("now", record(**UNRECORDED_BUGGY))
    assert (
        "Flipped (worse)\n  bug on 1.29.4 local: fixed -> inconclusive -> buggy"
        in report("now", "--since", "before").stdout
    )


def test_a_dead_job_is_missing_even_where_its_old_results_are_still_in_the_folder():
    names = [f"bug-{number}" for number in range(12)]
    stored("reports", *(record(name, version) for name in names for version in ("1.29.4", "1.30.3")))
    shutil.copytree("reports", "previous")
    stored("reports", *(record(name) for name in names))
    done = report("--since", "previous")
    assert done.status == 1
    assert ["bug-0", "fix", "MISS"] in rows(done.stdout)
    assert "12 cases on 1.30.3 local" in done.stdout


def test_history_is_carried_from_night_to_night_and_a_second_report_adds_none():
    stored("0", record(**BROKEN))
    for night in (1, 2):
        stored(str(night), record())
        for _ in range(2):
            report(night, "--since", night - 1, "--out", night)
    kept = json.loads(Path("2/history.json").read_text())["results"]
    assert [each["status"] for each in kept] == ["inconclusive", "passed", "passed"]


def test_text_stays_text_in_markdown_and_the_terminal():
    reason = "<img src=x> ![a](http://127.0.0.1/x) `code` **bold** @someone \x1b[2J"
    stored("reports", record("1. a|b\n# c", **BROKEN | {"reason": reason}))
    assert "\x1b" not in report().stdout
    written = Path("reports/report.md").read_text()
    assert r"- 1\. a\|b \# c on" in written
    assert r"\<img src=x\> !\[a\](http\://127.0.0.1/x) \`code\` \*\*bold\*\* \@someone" in written
    assert r"| 1. a\|b \# c | kubernetes | ? |" in written


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "no results in nowhere"),
        (["--since", "nowhere"], "no results in nowhere"),
        (["--out", "a-file/below"], "cannot write"),
        (["damaged"], "is not a readable result file"),
        (["--since", "forgetful"], "is not a readable history"),
    ],
)
def test_bad_input_is_named(arguments, message):
    stored("reports", record())
    stored("forgetful", record())
    Path("forgetful/history.json").write_text("[]")
    next(stored("damaged", record()).glob("results/*")).write_text("{")
    Path("a-file").touch()
    done = report(*arguments)
    assert (done.status, message in done.stderr) == (2, True)


def test_without_allure_the_grid_is_still_written_and_a_regression_still_wins(tmp_path):
    stored("previous", record())
    stored("reports", record())
    empty = {"KUBEREPRO_CACHE": str(tmp_path / "cache")}
    done = kuberepro("report", "--offline", env=empty)
    assert (done.status, "no Allure report" in done.stderr, Path("reports/grid.html").exists()) == (3, True, True)
    stored("reports", record(**REGRESSED))
    assert kuberepro("report", "--offline", "--since", "previous", env=empty).status == 1
