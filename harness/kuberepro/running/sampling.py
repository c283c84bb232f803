"""How many attempts `verify` makes, so that a build with the bug passes at most 1 time in 1,000.

The baseline runs until it has shown the bug five times. The more attempts that took, the more the candidate gets.
A candidate that shows the bug as often as the baseline then passes with a chance of at most 1 in 2,000, whatever that
rate is. The other half of the risk covers a candidate that starts again on clusters of its own.
"""

from collections.abc import Sequence

SIGHTINGS = 5
ONE_IN = 1000

_FIRST_LIMIT = 20  # attempts without the bug, after which the baseline is taken not to have it


def candidate_attempts(baseline_attempts: int = SIGHTINGS) -> int:
    """For a baseline that showed the bug for the fifth time in that attempt."""
    return 4 * (baseline_attempts - 3)


def last_needed_sighting(showed: Sequence[bool]) -> int | None:
    """The number of the attempt that showed the bug for the fifth time, if one did."""
    numbers = [number for number, seen in enumerate(showed, 1) if seen]
    return numbers[SIGHTINGS - 1] if len(numbers) >= SIGHTINGS else None


def baseline_attempts(showed: Sequence[bool], least: int) -> int:
    """How many attempts the baseline is to have, given those so far. Each sighting earns it more."""
    made, sightings = len(showed), sum(showed)
    limit = max(_FIRST_LIMIT, least) * (1 + 2 * sightings)
    return made if sightings >= SIGHTINGS else max(made, min(2 * made, limit))
