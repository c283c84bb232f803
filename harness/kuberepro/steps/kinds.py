"""The list of the kinds of step. Each is a module here with a class of its name and a function `perform`."""

import importlib
from collections.abc import Callable
from typing import Any

from kuberepro.scenario.step import Step
from kuberepro.steps.context import Context, StepResult

KEYS = (
    "create",
    "apply",
    "patch",
    "delete",
    "request",
    "run",
    "process",
    "copy",
    "wait",
    "sleep",
    "upgrade",
    "stop",
    "start",
    "restart",
    "fault",
    "heal",
    "serve",
)


def type_of(key: str) -> type[Step]:
    found: type[Step] = getattr(importlib.import_module(f"kuberepro.steps.{key}"), key.capitalize())
    return found


def function_of(key: str) -> Callable[[Any, Context], StepResult]:
    found: Callable[[Any, Context], StepResult] = importlib.import_module(f"kuberepro.steps.{key}").perform
    return found
