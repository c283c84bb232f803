"""The checks of a verdict or a wait, put into words: what each read, and how those that do not hold fall short."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from kuberepro.base.redaction import without_secret_data
from kuberepro.engine import checks, like
from kuberepro.engine.checks import Input
from kuberepro.engine.observer import Observer
from kuberepro.engine.readers import Reading
from kuberepro.judge.conditions import Condition, Moment, Progress, Truth, holds
from kuberepro.results.record import CheckRecord, Miss
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check
from kuberepro.scenario.expressions import ExpressionError

_SHORT_TEXT = 200  # characters; of a longer text, the lines that the check asks about are shown
_MOST_SAMPLES = 10
_LITERAL = re.compile(r'"([^"\\]{3,})"|\'([^\'\\]{3,})\'')


def misses(name: str, progress: Progress, observer: Observer, now: float) -> list[Miss]:
    """Expected against actual, for each check that keeps the condition from holding."""
    if holds(progress, now):
        return []
    condition, label = progress.condition, "all checks"
    found = [miss for part in progress.parts for miss in misses(name, part, observer, now)]
    if condition.check is not None:
        check = observer.checks[condition.check]
        label = checks.describe(check.check)
        found = [
            Miss(name, label, path, checks.shown(wanted), checks.shown(actual))
            for path, wanted, actual in check.differences
        ]
    actual = "it did not stay true" if progress.used_up else "not yet"
    return found or [Miss(name, label, "", f"true for {condition.duration:g} s", actual)]


def records(
    outcome: str, condition: Condition, observer: Observer, moment: Moment, prefix: str = ""
) -> list[CheckRecord]:
    """Each check of the outcome, with the values that it read at that moment."""
    if condition.check is None:
        if condition.either:
            prefix += f"any, for {condition.duration:g}s: " if condition.duration else "any: "
        return [each for part in condition.parts for each in records(outcome, part, observer, moment, prefix)]
    bound = observer.checks[condition.check]
    values = _values(bound.check, observer.input_at(moment, bound), observer.values)
    text = prefix + checks.describe(bound.check, whole=True)
    return [CheckRecord(outcome, text, moment.truths[condition.check] is Truth.TRUE, values)]


def _values(check: Check, read: Input, variables: Mapping[str, Any]) -> dict[str, str]:
    found: dict[str, Any] = {}
    label = _label(check)
    if isinstance(read, checks.Unseen) or (isinstance(read, Reading) and read.error):
        return {label: read.error if isinstance(read, Reading) else read}
    if isinstance(read, Reading):
        items = without_secret_data(read.items)
        if check.names_one and items:
            variables = {**variables, "self": items[0]}
            found |= _paths(label, check.like or {"metadata": {"name": ""}} if not check.that else check.like, items[0])
        elif not items:
            found[label] = checks.Words("none")
        elif check.requests:
            found[label] = checks.tally_of_requests(items)
        elif check.metrics:
            found[label] = items[:_MOST_SAMPLES]
        else:
            wanted = [*checks.item_patterns(check.like or []), *_item_fields(check.that or "", variables)]
            found[label] = _project(wanted or [{"metadata": {"name": ""}}], items)
    elif isinstance(read, str):
        variables = {**variables, "self": read}
    elif check.like:
        found |= _paths("", check.like, without_secret_data(dict(variables)))
    for path in expressions.field_paths(check.that or ""):
        root = re.split(r"[.\[]", path)[0]
        if root in variables and root != "ns":
            name = label + path.removeprefix("self") if root == "self" else path
            try:
                found[name] = expressions.evaluate(path, {root: without_secret_data(variables[root])})
            except ExpressionError:
                found[name] = like.MISSING
    return {path: checks.shown(_excerpt(value, check.that or "")) for path, value in found.items()}


def _label(check: Check) -> str:
    """What the check reads."""
    if check.requests:
        return "requests"
    if check.metrics:
        return f"{check.metrics} metrics"
    return check.get or f"{check.log} log"


def _paths(path: str, pattern: Any, value: Any) -> Iterator[tuple[str, Any]]:
    """The parts of the value that the pattern names, by path."""
    if isinstance(pattern, dict) and pattern and isinstance(value, dict):
        for key, wanted in pattern.items():
            yield from _paths(f"{path}.{key}".lstrip("."), wanted, value.get(key, like.MISSING))
    elif pattern is not None:
        yield path, _project(pattern, value)


def _project(pattern: Any, value: Any) -> Any:
    """The value without the fields that the pattern does not name."""
    if isinstance(pattern, dict) and pattern and isinstance(value, dict):
        return {key: _project(wanted, value[key]) for key, wanted in pattern.items() if key in value}
    if isinstance(pattern, list) and isinstance(value, list):
        merged = {key: wanted for each in pattern if isinstance(each, dict) for key, wanted in each.items()}
        return [_project(merged, item) for item in value]
    return value


def _item_fields(source: str, variables: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A pattern with the fields that an expression reads of each item, as in `items.exists(x, x.status.phase ...)`."""
    pattern: dict[str, Any] = {}
    for path in expressions.field_paths(source):
        root, *keys = re.sub(r"^items\[\d+\]", "item", path).partition("[")[0].split(".")
        level = pattern
        for key in keys if root not in variables else []:
            level = level.setdefault(key, {})
    return [pattern] if pattern else []


def _excerpt(value: Any, source: str) -> Any:
    """Of a long text, the lines that contain a string from the expression, or else its last line."""
    if not isinstance(value, str) or len(value) <= _SHORT_TEXT:
        return value
    lines = value.strip().splitlines()
    matching: list[str] = []
    for literal in (double or single for double, single in _LITERAL.findall(source)):
        with suppress(StopIteration):
            matching.append(next(line for line in lines if literal in line))
    shown = json.dumps(" ... ".join(dict.fromkeys(each.strip() for each in matching or lines[-1:])), ensure_ascii=False)
    return checks.Words(f"{shown} (of {len(lines)} lines)" if len(lines) > 1 else shown)
