"""Compares an object with the list of safe kinds and fields in clusters/safe-kinds.yaml."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from kuberepro.downloads.packages import pins
from kuberepro.kube import bodies
from kuberepro.kube.api import Object
from kuberepro.scenario import expressions

_IN_EVERY_OBJECT = dict.fromkeys(("apiVersion", "kind", "metadata", "status"), "any")


def section(name: str) -> Any:
    return pins("safe-kinds")[name]


def unsafe_field(stored: Object, allowed: Any, namespace: str, created: list[str]) -> str | None:
    """The path of the first field that is not known to be safe. `allowed` is the kind's entry in the list."""
    if allowed == "any":
        return None
    namespaced = [name.partition(".")[0] for name in section("namespaced")]
    variables = {"ns": namespace, "created": created, "namespaced": namespaced, "object": stored}
    return next(_unsafe_paths(stored, _IN_EVERY_OBJECT | allowed, "", variables), None)


def unsafe_key(stored: Object, request: bytes) -> str | None:
    """The first label or annotation that the request sets and that is not known to be safe.

    The cluster's own admission adds keys too, so only those count whose prefix is somewhere in the request.
    """
    safe = re.compile(section("prefixes").replace(" ", ""))
    for field, metadata in bodies.fields(stored):
        for kind in ("labels", "annotations") if field == "metadata" and isinstance(metadata, dict) else ():
            for key in metadata.get(kind) or {}:
                prefix, slash, _ = key.partition("/")
                if slash and not safe.match(key) and prefix.encode() in request:
                    return f"metadata.{kind}.{key}"
    return None


def _unsafe_paths(value: Any, allowed: Any, path: str, variables: Mapping[str, Any]) -> Iterator[str]:
    if expression := expressions.computed(allowed):
        if not _is_true(expression, {**variables, "self": value}):
            yield path
    elif allowed == "any" or value is None:
        return
    elif isinstance(allowed, list):
        if value not in allowed:
            yield path
    elif isinstance(allowed, dict) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _unsafe_paths(item, allowed, f"{path}[{index}]", variables)
    elif isinstance(allowed, dict) and isinstance(value, dict):
        for key in {**value, **allowed}:
            below = f"{path}.{key}" if path else key
            if key in allowed:
                yield from _unsafe_paths(value.get(key), allowed[key], below, variables)
            elif value[key]:  # an empty value asks for nothing
                yield below
    else:
        yield path


def _is_true(expression: str, variables: Mapping[str, Any]) -> bool:
    try:
        return expressions.evaluate(expression, variables) is True
    except expressions.ExpressionError:
        return False
