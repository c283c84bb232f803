"""Finds a `like` that no request or metric can match. With `absent`, it would be true whatever happens."""

from collections.abc import Iterator
from typing import Any, get_args

from kuberepro.base.errors import suggestion
from kuberepro.kube.api_request import Verb
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check

_TEXT, _NUMBER, _MAP = "text", "a number", "a map of texts"
_REQUEST_FIELDS = dict.fromkeys(("verb", "group", "resource", "subresource", "namespace", "name"), _TEXT)
_REQUEST_FIELDS |= {"code": _NUMBER, "time": _NUMBER}
_SAMPLE_FIELDS = {"name": _TEXT, "labels": _MAP, "value": _NUMBER}


def problems(check: Check) -> Iterator[tuple[str, str]]:
    """Each faulty key of the pattern, with a message."""
    if not (check.requests or check.metrics) or not isinstance(check.like, dict):
        return
    fields = _REQUEST_FIELDS if check.requests else _SAMPLE_FIELDS
    for key, value in check.like.items():
        if key not in fields:
            hint = suggestion(key, fields) or f"; they have {', '.join(fields)}"
            yield key, f"these items have no '{key}'{hint}"
        elif expressions.computed(value):
            continue
        elif _type_of(value) != fields[key]:
            yield key, f"'{key}' is {fields[key]}, so {value!r} would never match"
        elif key == "verb" and value not in get_args(Verb):
            yield key, f"there is no verb '{value}'{suggestion(value, get_args(Verb))}"


def _type_of(value: Any) -> str | None:
    if isinstance(value, dict):
        return _MAP if all(isinstance(each, str) for each in value.values()) else None
    return {str: _TEXT, int: _NUMBER, float: _NUMBER}.get(type(value))
