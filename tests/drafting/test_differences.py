"""A proposed check holds for the answers that it was made from, and never for the other build's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.drafting import report
from kuberepro.drafting.comparing.comparison import Trial, conclude
from kuberepro.drafting.comparing.observation import Observation
from kuberepro.drafting.comparing.symptoms import Symptoms
from kuberepro.drafting.planning.plan import plan
from kuberepro.scenario import expressions

pytestmark = pytest.mark.unit

COMMAND = "```\n$ kubectl get widget a -o yaml\n{}```\n"
OBJECT = '{"apiVersion": "v1", "kind": "Widget", "metadata": {"name": "a"}}'
PHRASES = ["is invalid", '"a"', "\\", "x" * 210, "kr-draft-0a1b2c", ": ", "\n", "\n", "é", "size: 1", "size: 10"]

texts = st.lists(st.sampled_from(PHRASES), max_size=6).map("".join)
keys = st.sampled_from(["a", "in", "namespace", "a.b/c", "1"])
leaves = st.sampled_from([None, 0, 2, 2.5, "", "a", "(( ns ))"])
trees = st.recursive(leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2))
answers = st.builds(
    lambda code, message, warnings, spec: {
        "code": code,
        "message": message,
        "warnings": warnings,
        "object": {"spec": spec},
    },
    st.sampled_from([201, 201, 201, 422, 403]),
    texts,
    st.lists(texts, max_size=2),
    trees,
)


def ran(exit=0, stdout="", stderr=""):
    return {"exit": exit, "stdout": stdout, "stderr": stderr}


def compared(text, old, new, objects=({}, {}), logs=("", "")):
    """`old` and `new` are the results of the report's one step. A list of two stands for tries that differ."""
    read = report.read(text.encode(), "report")
    planned = plan(read)
    (step,) = planned.steps

    def trial(build, results, side):
        tries = results if isinstance(results, list) else [results, results]
        log = {"kube-controller-manager": logs[side]}
        return Trial(build, [Observation("ns", {step.id: each}, objects[side], "", log) for each in tries])

    return conclude(planned, Symptoms(read), trial("1.0.0", old, 0), trial("2.0.0", new, 1))


def holds(checks, step, answer):
    try:
        return all(expressions.evaluate(check["that"], {step: answer}) is True for check in checks)
    except expressions.ExpressionError:
        return False


def assert_each_tells_them_apart(text, old, new):
    for each in compared(text, old, new).differences:
        if each.checks:
            truths = [holds(checks, each.step, answer) for checks in each.checks for answer in (old, new)]
            assert truths == [True, False, False, True]


@given(answers, answers)
def test_each_check_of_a_request_holds_on_its_own_side_only(old, new):
    assert_each_tells_them_apart(OBJECT, old, new)


@given(*[st.builds(ran, st.sampled_from([0, 0, 1]), texts, texts)] * 2)
def test_each_check_of_a_command_holds_on_its_own_side_only(old, new):
    assert_each_tells_them_apart(COMMAND.format(""), old, new)


QUOTING = "It fails\n" + COMMAND.format("error: the widget has no left wheel\n")
WHEEL, OTHER = "error: the widget has no left wheel\n", "error: something else went wrong\n"


def test_the_quoted_error_is_preferred_to_what_comes_before_it():
    found = compared(QUOTING, ran(1, stderr=f"a flag is deprecated\n{WHEEL}"), ran(stdout="kind: Widget\n"))
    assert found.outcomes == {
        "buggy": [{"that": "get.exit == 1"}, {"that": f'get.stderr.contains("{WHEEL.strip()}")'}],
        "fixed": [{"that": "get.exit == 0"}, {"that": 'get.stdout.contains("kind: Widget")'}],
    }


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (ran(1, stderr=WHEEL), ran(1, stderr=OTHER), "2.0.0 fails too"),
        (ran(2, stderr=WHEEL), ran(1, stderr=OTHER), "2.0.0 fails too"),
        (ran(1, stderr=OTHER), ran(stdout="widget"), "appears on neither side"),
        (ran(stdout="wheel: left"), ran(stdout="wheel: right"), "appears on neither side"),
        (ran(1, stderr=WHEEL), ran(1, stderr=WHEEL), "appears on both sides"),
        (ran(stdout="widget"), ran(1, stderr=WHEEL), "wrong order"),
        ([ran(1, stderr=WHEEL), ran()], ran(stdout="widget"), "no check tells them apart"),
    ],
)
def test_nothing_is_proposed_unless_the_quoted_error_goes_away(old, new, reason):
    found = compared(QUOTING, old, new)
    assert (found.outcomes, reason in found.reason) == ({}, True), found.reason


@pytest.mark.parametrize(
    ("title", "old", "new", "is_proposed"),
    [
        ("The colour is lost", ran(stdout="a: 1\n"), ran(stdout="a: 1\ncolour: red\n"), True),
        ("The colour is lost", ran(stdout="a: 1\n"), ran(stdout="a: 1\nnewDefault: 5\n"), False),
        ("The colour is lost", ran(stdout="a: 1\n"), ran(stdout="a: 1\n", stderr="Warning: colour is old\n"), False),
        ("The colour is lost", ran(1, stderr=OTHER), ran(stdout="a: 1\n"), False),
        ("Getting a widget fails", ran(1, stderr=OTHER), ran(stdout="a: 1\n"), True),
        ("Getting a widget fails", ran(1, stderr="error: unknown flag: -o\n"), ran(stdout="a: 1\n"), False),
        ("Getting a widget fails", ran(stdout="a: 1\n"), ran(1, stderr=OTHER), False),
        ("A bad widget should be rejected", ran(stdout="a: 1\n"), ran(1, stderr=OTHER), True),
        ("The colour check fails", ran(stdout="a: 1\n"), ran(stdout="a: 1\ncolour: red\n"), False),
        ("The upgrade is slow", ran(stdout="a: 1\n"), ran(stdout="a: 1\nDESCRIPTION: Upgrade complete\n"), False),
        ("The colour is lost", ran(stdout="a: 1\n"), ran(stdout="a: 1\nby: colour-mixer\n"), False),
        ("The port is wrong", [ran(stdout="port: 1\n"), ran(stdout="port: 2\n")], ran(stdout="port: 3\n"), False),
    ],
)
def test_with_nothing_quoted_only_what_the_report_speaks_of_is_proposed(title, old, new, is_proposed):
    assert bool(compared(f"{title}\n{COMMAND.format('')}", old, new).outcomes) == is_proposed


def test_a_reworded_confirmation_in_a_transcript_is_not_the_bug():
    text = 'It comes back\n```\n$ kubectl delete cm a\nconfigmap "a" deleted\n```\n'
    found = compared(text, ran(stdout='configmap "a" deleted\n'), ran(stdout='configmap "a" deleted from its place\n'))
    assert (len(found.differences), found.outcomes) == (1, {})


def test_expected_output_picks_the_change():
    text = f"It is wrong\n{COMMAND.format('b: 1')}\nExpected output:\n```\nb: 2\n```".replace("1```", "1\n```")
    found = compared(text, ran(stdout="aa: 1\nsame\nb: 1\n"), ran(stdout="aa: 2\nsame\nb: 2\n"))
    assert [check["that"] for check in found.outcomes["fixed"][1:]] == [
        'get.stdout.contains("b: 2")',
        '!get.stdout.contains("b: 1")',
    ]


def test_objects_are_compared_after_the_controllers_have_acted():
    objects = [{"widgets/a": {"status": {"wheels": count, "newField": count}}} for count in (3, 4)]
    found = compared(f"It has too few wheels\n{COMMAND.format('')}", ran(), ran(), objects)
    assert found.outcomes == {
        "buggy": [{"get": "widgets/a", "that": "self.status.wheels == 3", "for": "3s"}],
        "fixed": [{"get": "widgets/a", "that": "self.status.wheels == 4"}],
    }


def test_a_quoted_error_is_found_in_a_log():
    found = compared(QUOTING, ran(), ran(), logs=(f"E0102 10:11:12.000001 7 w.go:5] {WHEEL}", "all is well\n"))
    check = f'self.contains("{WHEEL.strip()}")'
    assert found.outcomes["fixed"] == [{"log": "kube-controller-manager", "that": f"!{check}", "for": "5s"}]


def test_a_log_does_not_make_a_fix_of_a_failure_on_both_sides():
    assert compared(QUOTING, ran(1, stderr=WHEEL), ran(1, stderr=OTHER), logs=(WHEEL, "")).outcomes == {}


def test_one_word_of_a_longer_value_does_not_name_it():
    assert compared(f"It stops at the end\n{COMMAND.format('')}", ran(), ran(stdout="_end-of-list_")).outcomes == {}


def test_quoted_lines_may_differ_in_punctuation_alone():
    text = f"It is cut\n{COMMAND.format('')}\nExpected output:\n```\nb: 'c'\n```\nActual output:\n```\nb: 'c\n```\n"
    assert compared(text, ran(stdout="b: 'c\n"), ran(stdout="b: 'c'\n")).outcomes


def test_conditions_are_told_apart_by_their_types_and_a_named_field_counts_beside_a_failure():
    objects = [{"jobs/a": {"lastChecks": [{"type": name} for name in names]}} for names in (["Met"], ["Met", "Done"])]
    found = compared(f"No lastChecks when a Pod fails\n{COMMAND.format('')}", ran(), ran(), objects)
    assert found.outcomes["fixed"] == [{"get": "jobs/a", "that": 'self.lastChecks.exists(each, each.type == "Done")'}]


def test_a_line_may_be_quoted_for_its_place_elsewhere_in_the_output():
    text = f"One is not replaced\n{COMMAND.format('a: new' + chr(10) + 'b' + chr(10) + 'a: old' + chr(10))}"
    assert compared(text, ran(stdout="a: new\nb\na: old\n"), ran(stdout="a: new\nb\na: new\n")).outcomes


def test_an_object_that_one_build_passes_over_is_proposed():
    text = "One is ignored\n```\n$ kubectl create cm a\nconfigmap/a created\n```\n"
    assert compared(
        text, ran(stdout="configmap/a created\n"), ran(stdout="configmap/a created\nconfigmap/b created\n")
    ).outcomes


def test_a_panic_in_a_log_is_proposed_only_for_a_report_about_one():
    logs = ("panic: runtime error: index out of range [1]\n", "")
    found = [
        compared(f"{title}\n{COMMAND.format('')}", ran(), ran(), logs=logs)
        for title in ("It panics here", "It is slow")
    ]
    assert [bool(each.outcomes) for each in found] == [True, False]


def test_an_error_in_quoted_events_is_a_symptom():
    text = f"It is odd\n{COMMAND.format('')}\nand then:\n```\nEvents:\n  Warning  Failed to fit the left wheel\n```\n"
    assert compared(text, ran(), ran(), logs=("Failed to fit the left wheel", "")).outcomes
