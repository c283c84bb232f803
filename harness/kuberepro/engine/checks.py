"""One check against one reading: whether it is true, and if not, what was expected and what was there."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from kuberepro.engine import like
from kuberepro.engine.like import Mismatch
from kuberepro.engine.readers import Reading, Selection
from kuberepro.engine.variables import Variables
from kuberepro.judge.conditions import Truth
from kuberepro.scenario import expressions
from kuberepro.scenario.check import TARGET, Check
from kuberepro.scenario.expressions import ExpressionError
from kuberepro.scenario.fields import listed

Input = Reading | str | None  # objects, a log, or nothing but the results of steps


class Words(str):
    """A description in a Mismatch, as opposed to a value."""


class Unseen(Words):
    """Why something could not be read. The check is not true, but might have been."""


def shown(value: Any) -> str:
    if isinstance(value, Words) or value is like.MISSING:
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=repr)


def describe(check: Check, *, whole: bool = False) -> str:
    """The check on one line. With `whole`, its selectors, its pattern and its duration are spelt out."""
    keys = ("get", "log", "requests", "metrics", "since", "ever", "always")
    words = [f"{key} {value}" for key in keys if (value := getattr(check, key))]
    if whole and check.namespace:
        words.append(f"namespace {check.namespace}")
    if whole and check.labels:
        words.append(f"labels {shown(check.labels)}")
    if check.absent:
        words.append("absent")
    if check.like is not None:
        words.append(f"like {shown(check.like)}" if whole else "like")
    if check.that:
        words.append(" ".join(check.that.split()))
    if whole and check.for_:
        words.append(f"for {check.for_:g}s")
    return ", ".join(words)


def selection_of(check: Check, variables: Variables) -> Selection:
    """What the check's `get` reads, with its computed values filled in."""
    place = variables.fill({"get": check.get, "namespace": check.namespace or "(( ns ))", "labels": check.labels or {}})
    if not TARGET.fullmatch(str(place["get"])):
        raise ExpressionError(f"'{place['get']}' is not KIND or KIND/NAME")
    labels = ",".join(f"{key}={expressions.as_text(value)}" for key, value in place["labels"].items())
    return Selection(str(place["get"]), str(place["namespace"]), labels)


def truth_of(found: list[Mismatch]) -> Truth:
    if not found:
        return Truth.TRUE
    return Truth.UNKNOWN if all(isinstance(each.actual, Unseen) for each in found) else Truth.FALSE


def differences(check: Check, read: Input, values: Mapping[str, Any], variables: Variables) -> list[Mismatch]:
    """How the check falls short of what was read. Empty if it is true. An error is a difference like any other."""
    if isinstance(read, Unseen):
        return [Mismatch("", Words("a log"), read)]
    if isinstance(read, str):
        return _that(check, {**values, "self": read})
    if read and read.error:
        return [Mismatch("", Words("an answer"), Unseen(read.error) if read.blind else Words(read.error))]
    try:
        pattern = variables.fill(check.like, values)
        if read:
            return _objects(check, pattern, values, read.items)
    except ExpressionError as error:
        return [Mismatch("", Words("a value"), Words(error))]
    return [*(like.differences(pattern, dict(values)) if pattern is not None else ()), *_that(check, values)]


def _objects(check: Check, pattern: Any, variables: Mapping[str, Any], items: list[Any]) -> list[Mismatch]:
    if check.absent:
        names = dict.fromkeys(_name_of(item) for item in items if pattern is None or _fits(pattern, [item]))
        return [Mismatch("", Words("none"), Words(", ".join(names)))] if names else []
    if not items and (check.names_one or (pattern is None and not check.that)):
        return [Mismatch("", Words("an object" if check.get else "an item"), Words("none"))]
    if check.names_one:
        found = list(like.differences(pattern, items[0])) if pattern is not None else []
        return found + _that(check, {**variables, "self": items[0]})
    found = list(like.differences(item_patterns(pattern), items, "items")) if pattern is not None else []
    return found + _that(check, {**variables, "items": items})


def _name_of(item: dict[str, Any]) -> str:
    """A name for an object, a request or a sample."""
    if "metadata" in item:
        return str(item["metadata"].get("name"))
    return " ".join(str(item[key]) for key in ("verb", "resource", "subresource", "name") if item.get(key))


def item_patterns(pattern: Any) -> Any:
    """The pattern may be for one item, for the list, or for `{items: list}`."""
    if not isinstance(pattern, dict):
        return listed(pattern)
    return listed(pattern["items"] if set(pattern) == {"items"} else pattern)


def _fits(pattern: Any, items: list[Any]) -> bool:
    wanted = item_patterns(pattern)
    if not all(isinstance(each, dict) for each in wanted):
        raise ExpressionError(f"{shown(pattern)} is not a pattern for objects")
    return not wanted or any(like.matches([each], items) for each in wanted)


def _that(check: Check, variables: Mapping[str, Any]) -> list[Mismatch]:
    if check.that is None:
        return []
    try:
        value = expressions.evaluate(check.that, variables)
    except ExpressionError as error:
        value = Words(f"error: {str(error).removeprefix(check.that.strip() + ': ')}")
    if value is True:
        return []
    found = [Mismatch("", True, value)]
    for path in expressions.field_paths(check.that):
        with suppress(ExpressionError):
            if path.partition(".")[0].partition("[")[0] in variables and path != "ns":
                found.append(Mismatch(path, Words(""), _brief(expressions.evaluate(path, variables))))
    return found


def _brief(value: Any) -> Any:
    """The value in short. Whole objects are attached to the result, so here their names are enough."""
    if not isinstance(value, list) or not value or not all(isinstance(item, dict) for item in value):
        return value
    if all("metadata" in item for item in value):
        return Words(f"{len(value)}: {', '.join(map(_name_of, value))}")
    if all({"verb", "resource", "code"} <= item.keys() for item in value):
        return tally_of_requests(value)
    return value


def tally_of_requests(items: list[dict[str, Any]]) -> Words:
    counts = Counter(f"{_name_of(item)} ({item['code']})" for item in items)
    return Words(f"{len(items)}: " + ", ".join(f"{name} x{count}" for name, count in counts.most_common(10)))
