"""Puts the values of `params` and `matrix`, and new ids, into the expressions of a file's raw tree.

An expression that then needs nothing else is replaced by its value, so that the guard and the planner see real names.
"""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from kuberepro.base.errors import suggestion
from kuberepro.scenario import expressions
from kuberepro.scenario.fields import Location
from kuberepro.scenario.model import PAYLOAD_KEYS

Report = Callable[[Location, str], None]  # takes a problem, with its place in the tree
Rewrite = Callable[[str, Location], str]  # gives the new text of an expression

# Below these keys, text is an expression even without (( )).
_EXPRESSION_KEYS = ("that", "when", "wait", "until", "any")
_ID_KEYS = ("id", "heal", "since", "ever", "always")
_READING_KEYS = {"get", "requests", "metrics"}
_STRING = rf'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|{expressions.STRING_LITERAL.pattern}'''


class Binding:
    """The values of one variable. `used` collects the keys that expressions have read."""

    def __init__(self, variable: str, values: Mapping[str, Any]) -> None:
        self.used: set[str] = set()
        self._variable = variable
        self._values = values
        key = r"""(?:\.(?P<field>\w+)\b(?!\s*\()|\[["'](?P<index>[^"']*)["']\])?"""
        self._pattern = re.compile(
            rf"{_STRING}|(?<![\w.])(?:has\({variable}\.(?P<has>\w+)\)|(?P<name>{variable})\b{key})"
        )

    def apply(self, tree: Any, report: Report, *, is_payload: bool = False) -> Any:
        """A copy of the tree with the values in it. With `is_payload`, the tree is a manifest."""

        def rewrite(source: str, where: Location) -> str:
            return self._pattern.sub(lambda match: self._replacement(match, where, report), source)

        return _rewritten(tree, (), "payload" if is_payload else "text", rewrite)

    def _replacement(self, match: re.Match[str], where: Location, report: Report) -> str:
        if match["has"]:
            self.used.add(match["has"])
            return json.dumps(match["has"] in self._values)
        if not match["name"]:
            return match[0]
        key = match["field"] or match["index"]
        self.used |= {key} if key else set(self._values)
        if key and key not in self._values:
            known = suggestion(key, self._values) or f"; it has {', '.join(self._values) or 'nothing'}"
            report(where, f"{self._variable} has no '{key}'{known}")
        # As `dyn`, a value of any type compiles, just as a variable would.
        return f"dyn({_as_cel(self._values.get(key) if key else dict(self._values))})"


def with_new_ids(step: Any, new_ids: Mapping[str, str]) -> Any:
    """A copy of a step in which each of these ids, wherever it is given or read, has its new name."""
    pattern = re.compile(rf"{_STRING}|(?<![\w.])\w+\b(?!\s*\()")

    def rewrite(source: str, _: Location) -> str:
        return pattern.sub(lambda match: new_ids.get(match[0], match[0]), source)

    def rename(tree: Any) -> Any:
        if isinstance(tree, list):
            return list(map(rename, tree))
        if not isinstance(tree, dict):
            return tree
        renamed: dict[str, Any] = {
            key: new_ids.get(tree[key], tree[key]) for key in _ID_KEYS if isinstance(tree.get(key), str)
        }
        renamed |= {key: rename(tree[key]) for key in ("wait", "until", "any") if key in tree}
        if isinstance(tree.get("like"), dict) and _READING_KEYS.isdisjoint(tree):  # a pattern for results, by id
            renamed["like"] = {new_ids.get(key, key): value for key, value in tree["like"].items()}
        return tree | renamed

    return rename(_rewritten(step, (), "text", rewrite))


def _as_cel(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_cel(key)}: {_as_cel(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_cel, value))}]"
    source = expressions.computed(value)
    return expressions.literal(value) if source is None else source.strip()


def _rewritten(tree: Any, where: Location, reading: str, rewrite: Rewrite) -> Any:
    """`reading` says how the file reads a string here: as text, a payload, an expression, or outcomes."""
    if isinstance(tree, dict):
        pairs = ((key, _rewritten(item, (*where, key), _below(key, reading), rewrite)) for key, item in tree.items())
        return dict(pairs)
    if isinstance(tree, list):
        items = [_rewritten(item, (*where, index), reading, rewrite) for index, item in enumerate(tree)]
        if reading == "text" and where[-1:] == ("run",):  # a computed list is several arguments
            return [word for item in items for word in (item if isinstance(item, list) else [item])]
        return items
    source = expressions.computed(tree)
    if source is None:
        return rewrite(tree, where) if reading == "expression" and isinstance(tree, str) else tree
    if (changed := rewrite(source, where)) == source:
        return tree
    try:
        value = expressions.inert(expressions.fill(f"(({changed}))", {}))
    except expressions.ExpressionError:  # it needs variables that only a running case has
        return f"(({changed}))"
    return value if reading == "payload" else _as_written(value)


def _below(key: str, reading: str) -> str:
    if reading == "outcomes":
        return "expression"
    if reading == "payload" or key in PAYLOAD_KEYS:
        return "payload"
    if key == "outcomes":
        return "outcomes"
    return "expression" if key in _EXPRESSION_KEYS else "text"


def _as_written(value: Any) -> Any:
    """Outside payloads, a file's scalars are all text."""
    if isinstance(value, dict):
        return {key: item if key in PAYLOAD_KEYS else _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_written, value))
    return None if value is None else expressions.as_text(value)
