"""The error rate of `verify`, by calculation."""

import math
import random

import pytest

from kuberepro.running import sampling

pytestmark = pytest.mark.unit

RATES = [0.002, 0.005, 0.01, 0.02, *(each / 40 for each in range(1, 40)), 0.999]


def chance_to_pass(rate):
    """For a candidate that shows the bug at the baseline's rate, if the baseline never gave up.

    The fifth sighting comes in attempt m with a negative binomial chance. The candidate must then miss the bug every time.
    """
    needed = sampling.SIGHTINGS
    return sum(
        math.comb(m - 1, needed - 1) * rate**needed * (1 - rate) ** (m - needed + sampling.candidate_attempts(m))
        for m in range(needed, int(20 / rate))  # the rest of the sum is below 1e-30
    )


@pytest.mark.parametrize("rate", RATES)
def test_a_build_with_the_bug_passes_at_most_once_in_a_thousand_even_with_a_second_start(rate):
    assert 2 * chance_to_pass(rate) <= 1 / sampling.ONE_IN


def test_so_it_does_however_rare_the_bug_is():
    """As the rate goes to 0, the chance goes to (1 + c) ** -5, where the candidate gets c attempts for each of the baseline's."""
    slope = sampling.candidate_attempts(10**9) / 10**9
    limit = (1 + slope) ** -sampling.SIGHTINGS
    assert (chance_to_pass(0.0005), 2 * limit <= 1 / sampling.ONE_IN) == (pytest.approx(limit, rel=0.02), True)


def sample_baseline(shows):
    showed = [shows() for _ in range(sampling.SIGHTINGS)]
    while (wanted := sampling.baseline_attempts(showed, sampling.SIGHTINGS)) > len(showed):
        showed += [shows() for _ in range(wanted - len(showed))]
    return showed


def test_a_baseline_that_always_or_never_shows_the_bug_is_soon_done():
    assert [len(sample_baseline(lambda each=each: each)) for each in (True, False)] == [5, 20]


def test_a_bug_that_shows_one_time_in_five_is_nearly_always_established():
    rng = random.Random(0)
    assert sum(sum(sample_baseline(lambda: rng.random() < 0.2)) >= 5 for _ in range(1000)) >= 975
