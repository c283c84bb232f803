import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.engine.like import MISSING, differences, matches

pytestmark = pytest.mark.unit

flat = st.dictionaries(st.sampled_from("abc"), st.integers(0, 1), min_size=1)
trees = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.just("x"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=10,
)


@given(trees)
def test_everything_is_like_itself(tree):
    assert matches(tree, tree)


@given(st.lists(flat, min_size=1, max_size=4), st.lists(flat, max_size=4))
def test_list_matching_agrees_with_trying_every_assignment(patterns, items):
    def fits(chosen):
        return all(pattern.items() <= item.items() for pattern, item in zip(patterns, chosen, strict=True))

    assert matches(patterns, items) == any(map(fits, itertools.permutations(items, len(patterns))))


@pytest.mark.parametrize(
    ("pattern", "value"),
    [
        ({"a": {}}, {"a": {"b": 1}}),
        ({"a": []}, {"a": [1]}),
        ({"a": []}, {}),
        ({"a": None}, {}),
        ([1, 2], [2, 1]),
        ([1], [1, 2]),
        ({"a": 1}, {"a": True}),
        ({"a": 1}, {"a": "1"}),
        ([{"a": 1}, {"a": 1}], [{"a": 1}]),
    ],
)
def test_near_misses_do_not_match(pattern, value):
    assert not matches(pattern, value)


def test_every_difference_has_its_path_and_the_nearest_item_is_shown():
    pattern = {"spec": {"size": 2, "gone": 1}, "conditions": [{"type": "Ready", "status": "True"}]}
    value = {
        "spec": {"size": 3},
        "conditions": [{"type": "Other", "status": "No"}, {"type": "Ready", "status": "False"}],
    }
    assert list(differences(pattern, value)) == [
        ("spec.size", 2, 3),
        ("spec.gone", 1, MISSING),
        ("conditions[1].status", "True", "False"),
    ]
