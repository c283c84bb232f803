import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kuberepro.base import versions
from kuberepro.base.versions import Range
from kuberepro.loading import catalog
from kuberepro.scenario import builds
from support.files import scenario

pytestmark = pytest.mark.unit

bounds = st.lists(st.integers(0, 3), min_size=1, max_size=3).map(lambda parts: ".".join(map(str, parts)))
clauses = st.tuples(st.sampled_from(["", "==", "!=", "<", "<=", ">", ">="]), bounds).map("".join)
ranges = st.lists(clauses, min_size=1, max_size=3).map(",".join).map(Range.parse)
EVERY = list(itertools.product(range(6), repeat=3))


@pytest.mark.parametrize(
    "text",
    ["v1.30.4-gke.1348000", "v1.30.4-eks-a737599", "v1.30.4+k3s1", "v1.30.4+b3dbd2e", "1.30.4-0.nightly-2024-09-01"],
)
def test_a_vendors_suffix_is_ignored(text):
    assert versions.plain(text) == "1.30.4"


@pytest.mark.parametrize(
    ("version", "text", "inside"),
    [
        ("1.30.9", "<=1.30", True),
        ("1.30.9", ">1.30", False),
        ("1.3.0", "1.30", False),
        ("1.30.0", ">=1.4, <1.30.1", True),
    ],
)
def test_a_bound_compares_only_the_numbers_it_has(version, text, inside):
    assert versions.within(version, text) is inside


@given(ranges, ranges)
def test_overlap_agrees_with_trying_every_version(first, second):
    assert first.overlaps(second) == any(version in first and version in second for version in EVERY)


@given(bounds, st.sampled_from(EVERY))
def test_a_version_is_below_at_or_above_a_bound(bound, version):
    assert sum(version in Range.parse(sign + bound) for sign in ("<", "==", ">")) == 1


@pytest.mark.parametrize(
    ("known", "build", "expected"),
    [
        ("{}", "3.10.2", "buggy"),
        ("{}", "3.1.0", "unrecorded"),
        ("{}", "3.15.0", "unrecorded"),
        ("{}", "4.0.6", "fixed"),
        ("{buggy: '>=4.1,<4.2'}", "4.1.3", "buggy"),
        ("{buggy: '>=4.1,<4.2'}", "4.3.0", "unrecorded"),
        ("{buggy: '>=4.1,<4.2', fixed: 4.2.0}", "5.0.0", "fixed"),
        ("{}", "./helm", "fixed"),
    ],
)
def test_what_a_build_is_expected_to_show(known, build, expected):
    folder = scenario(f"""
        subject: helm
        proof: {{3.10: buggy, 4.0.5: fixed}}
        known: {known}
        outcomes: {{buggy: ns == "a", fixed: ns == "b"}}
    """)
    (loaded,) = catalog.select([str(folder)])
    assert loaded.expected(builds.parse_build(build, loaded.subject, folder)) == expected
