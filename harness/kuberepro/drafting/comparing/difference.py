"""One thing in which two builds differ."""

from dataclasses import dataclass
from typing import Any

from kuberepro.drafting.comparing.symptoms import Fit

Check = dict[str, Any]


@dataclass(frozen=True)
class Difference:
    step: str  # a step's id, or what is read after the steps
    what: str
    values: tuple[Any, Any]
    checks: tuple[list[Check], list[Check]] | None = None  # None if it must not be proposed
    fit: Fit = Fit.NONE
