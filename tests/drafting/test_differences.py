"""A proposed check holds for the answer that it was made from, and never for the other version's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.drafting import differences
from kuberepro.scenario import expressions

pytestmark = pytest.mark.unit

texts = st.lists(st.sampled_from(["is invalid", '"a"', "\\", "x" * 210, "NS", ": ", "\n", "é"]), max_size=4).map(
    "".join
)
keys = st.sampled_from(["a", "in", "namespace", "a.b/c", "1"])
leaves = st.sampled_from([None, 0, 2, 2.5, "", "a", "NS", "(( ns ))"])
trees = st.recursive(leaves, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2))
answers = st.builds(
    lambda code, message, warnings, spec: {
        "code": code,
        "message": message if code > 300 else "",
        "warnings": warnings,
        "object": {"spec": spec},
    },
    st.sampled_from([201, 201, 201, 422, 422, 403]),
    texts,
    st.lists(texts, max_size=2),
    trees,
)


def holds(check, answer):
    try:
        return expressions.evaluate(check, {"step": answer}) is True
    except expressions.ExpressionError:
        return False


@given(answers, answers)
def test_each_check_holds_on_its_own_side_only(old, new):
    for each in differences.between("step", differences.quiet(old, "NS"), differences.quiet(new, "NS")):
        if each.checks:
            assert [holds(check, answer) for check in each.checks for answer in (old, new)] == [
                True,
                False,
                False,
                True,
            ]


def test_two_refusals_are_told_apart_by_their_messages():
    old, new = ({"code": 422, "message": text, "warnings": [], "object": {}} for text in ("bad", "bad; use a name"))
    [difference] = differences.between("step", old, new)
    assert [holds(check, new) for check in difference.checks] == [False, True]


def test_what_changes_between_two_tries_is_no_difference():
    def tried(*ports):
        results = ({"code": 201, "message": "", "warnings": [], "object": {"port": port}} for port in ports)
        return differences.steady(*results)

    assert list(differences.between("step", tried(30001, 30002), tried(30003, 30003))) == []
    assert len(list(differences.between("step", tried(30001, 30001), tried(30003, 30003)))) == 1
