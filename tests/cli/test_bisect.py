"""bisect, and the `known` that it writes."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.base import versions
from kuberepro.running import bisection
from support.commands import kuberepro
from support.tools import FAST


def test_bisect_finds_a_fix_that_was_lost_and_its_known_block_can_be_pasted(tool):
    found = kuberepro("bisect", "bug", *FAST).json
    assert [(each["from"], each["to"], each["skipped"]) for each in found["changes"]] == [
        ("1.0.1", "1.0.2", []),
        ("1.0.5", "1.1.0", []),
        ("1.1.0", "1.2.0", ["1.1.1"]),
    ]
    assert "1.0.4" not in found["versions"]
    file = tool / "scenario.yaml"
    file.write_text(
        file.read_text() + "\nknown:" + kuberepro("bisect", "bug", "--k8s", "1.29").stdout.partition("\nknown:")[2]
    )
    assert [kuberepro("run", "--build", each, *FAST).cases[0]["expected"] for each in ("1.0.4", "1.1.0")] == [
        "fixed",
        "buggy",
    ]


def test_bisect_writes_known_and_keeps_the_rest_of_the_file(tool):
    file = tool / "scenario.yaml"
    before = file.read_text().replace("\n", "\r\n")
    file.write_bytes(f"{before}\r\nknown:  # from the notes\r\n  buggy: [0.9.0, 1.0.3]\r\n# the end\r\n".encode())
    shutil.copytree(tool, tool.with_name("twin"))
    done = kuberepro("bisect", "bug", "twin", "--write", "--k8s", "1.29")
    assert (done.status, done.stdout.count("Dropped buggy: 1.0.3, which proved wrong.")) == (0, 2)
    assert file.read_bytes().decode().removeprefix(before).split("\r\n") == [
        "",
        "known:  # from the notes",
        '  buggy: [0.9.0, ">=1.0.0,<=1.0.1", 1.1.0]',
        '  fixed: [">=1.0.2,<=1.0", ">=1.2.0"]',
        "# the end",
        "",
    ]


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=4))
def test_known_is_true_of_every_version_that_it_speaks_of(lines):
    truth = {
        f"1.{minor}.{patch}": "buggy" if (patch < turn) == starts_buggy else "fixed"
        for minor, (turn, starts_buggy) in enumerate(lines)
        for patch in range(6)
    }
    claims = bisection.known(bisection.search(list(truth), lambda wanted: {each: truth[each] for each in wanted}))
    for version, outcome in truth.items():
        assert {name for name, texts in claims.items() for text in texts if versions.within(version, text)} == {outcome}


@pytest.mark.unit
def test_no_range_goes_into_a_line_that_may_have_had_a_backport():
    found = {
        "1.29.4": "buggy",
        "1.30.3": "buggy",
        "1.31.4": "fixed",
        "1.32.2": "fixed",
        "1.33.0": "fixed",
        "1.34.3": "fixed",
    }
    assert bisection.known(found) == {
        "buggy": ["1.29.4", "1.30.3"],
        "fixed": [">=1.31.4,<=1.31", ">=1.32.2,<=1.32", ">=1.33.0"],
    }


def test_bisect_kubernetes_with_a_command():
    script = "case $(kubectl get --raw /version) in *v1.33.4*) exit 125;; *v1.34.3*) exit 0;; *) exit 1;; esac"
    changes = kuberepro("bisect", "--exec", script, "--from", "1.33.4", "--json").json["changes"]
    assert [(each["from"], each["to"], each["now"]) for each in changes] == [("1.34.0", "1.34.3", "fixed")]


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans(), st.sets(st.integers(0, 5))), min_size=1, max_size=4))
def test_bisection_finds_every_change_when_each_line_has_at_most_one(lines):
    truth = {
        f"1.{minor}.{patch}": None if patch in skipped else "buggy" if (patch < turn) == starts_buggy else "fixed"
        for minor, (turn, starts_buggy, skipped) in enumerate(lines)
        for patch in range(6)
    }
    found = bisection.search(list(truth), lambda wanted: {version: truth[version] for version in wanted})
    assert [(each.before, each.after) for each in bisection.changes(found)] == [
        (each.before, each.after) for each in bisection.changes(truth)
    ]
