"""What a step's function is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kuberepro.engine.sandbox import Sandbox
from kuberepro.results.record import StepRecord

StepResult = dict[str, Any]  # what expressions see under the step's id


@dataclass
class Context:
    sandbox: Sandbox
    record: StepRecord  # its `detail` is the step's to fill
    timeout: float
    transcribe: Callable[[], str] | None = None  # set by a step whose detail grows until the case ends
