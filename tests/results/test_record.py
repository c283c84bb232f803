import pytest

from support.records import record

pytestmark = pytest.mark.unit


@pytest.mark.parametrize(
    ("expected", "observed", "category"),
    [
        ("fixed", "buggy", "regression"),
        ("fixed", "stalled", "incomplete fix"),
        ("buggy", "fixed", "no longer reproduces"),
        ("stalled", "fixed", "no longer reproduces"),
        ("stalled", "buggy", "different symptom"),
        ("buggy", "stalled", "different symptom"),
    ],
)
def test_a_wrong_outcome_is_named_for_what_happened(expected, observed, category):
    assert record(expected=expected, observed=observed, status="failed").category == category
