"""How long an attempt waits."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Timeouts:
    default: float  # for each step, and for the verdict
    limit: Callable[[], float] = lambda: math.inf  # may cut a wait short, and may change while it lasts

    def for_wait(self, own: float | None = None) -> float:
        """The seconds that a wait may take, given the step's own timeout."""
        return min(own or self.default, self.limit())
