"""One check against one reading: whether it is true, and if not, what was expected and what was there."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from kuberepro.base.errors import Inconclusive
from kuberepro.engine import like
from kuberepro.engine.like import Difference
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.sources import Reading
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check
from kuberepro.scenario.expressions import ExpressionError
from kuberepro.scenario.fields import listed


class Words(str):
    """A description in a Difference, as opposed to a value."""


class Unseen(Words):
    """Why something could not be read. The check is not true, but might have been."""


def shown(value: Any) -> str:
    if isinstance(value, Words) or value is like.MISSING:
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=repr)


def describe(check: Check) -> str:
    words = [f"get {check.get}" if check.get else "", f"log {check.log}" if check.log else ""]
    words += [
        "absent" if check.absent else "",
        "like" if check.like is not None else "",
        " ".join((check.that or "").split()),
    ]
    return ", ".join(filter(None, words))


def faults_of(
    check: Check, sandbox: Sandbox, variables: Mapping[str, Any], reading: Reading | None
) -> list[Difference]:
    """Empty if the check is true. An error is a difference like any other. An empty reading stands for an empty log."""
    if reading and reading.error:
        return [Difference("", Words("an answer"), (Unseen if reading.blind else Words)(reading.error))]
    if check.log:
        return _log(check, variables, str if reading else sandbox.logs.get(check.log))
    try:
        pattern = expressions.fill(check.like, variables, sandbox.scenario.file.namespace)
        if reading:
            return _objects(check, pattern, variables, reading.items)
    except ExpressionError as error:
        return [Difference("", Words("a value"), Words(error))]
    return [*(like.differences(pattern, dict(variables)) if pattern is not None else ()), *_that(check, variables)]


def _log(check: Check, variables: Mapping[str, Any], read: Callable[[], str] | None) -> list[Difference]:
    if not read:
        return [Difference("", Words("a log"), Unseen("this build or backend gives none"))]
    try:
        return _that(check, {**variables, "self": read()})
    except (Inconclusive, OSError) as error:
        return [Difference("", Words("a log"), Unseen(error))]


def _objects(check: Check, pattern: Any, variables: Mapping[str, Any], items: list[Any]) -> list[Difference]:
    if check.absent:
        found = [item["metadata"]["name"] for item in items if pattern is None or _fits(pattern, [item])]
        return [Difference("", Words("none"), Words(", ".join(found)))] if found else []
    if not items and (check.names_one or (pattern is None and not check.that)):
        return [Difference("", Words("an object"), Words("none"))]
    if check.names_one:
        found = list(like.differences(pattern, items[0])) if pattern is not None else []
        return found + _that(check, {**variables, "self": items[0]})
    found = list(like.differences(_for_items(pattern), items, "items")) if pattern is not None else []
    return found + _that(check, {**variables, "items": items})


def _for_items(pattern: Any) -> Any:
    """The pattern may be for one item, for the list, or for `{items: list}`."""
    if not isinstance(pattern, dict):
        return listed(pattern)
    return listed(pattern["items"] if set(pattern) == {"items"} else pattern)


def _fits(pattern: Any, items: list[Any]) -> bool:
    wanted = _for_items(pattern)
    if not all(isinstance(each, dict) for each in wanted):
        raise ExpressionError(f"{shown(pattern)} is not a pattern for objects")
    return not wanted or any(like.matches([each], items) for each in wanted)


def _that(check: Check, variables: Mapping[str, Any]) -> list[Difference]:
    if check.that is None:
        return []
    try:
        value = expressions.evaluate(check.that, variables)
    except ExpressionError as error:
        value = Words(f"error: {str(error).removeprefix(check.that.strip() + ': ')}")
    if value is True:
        return []
    found = [Difference("", True, value)]
    for path in expressions.field_paths(check.that):
        with suppress(ExpressionError):
            if path.partition(".")[0].partition("[")[0] in variables and path != "ns":
                found.append(Difference(path, Words(""), _brief(expressions.evaluate(path, variables))))
    return found


def _brief(value: Any) -> Any:
    """Whole objects are attached to the result, so here their names are enough."""
    if isinstance(value, list) and value and all(isinstance(item, dict) and "metadata" in item for item in value):
        return Words(f"{len(value)}: " + ", ".join(str(item["metadata"].get("name")) for item in value))
    return value
