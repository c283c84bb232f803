"""CEL, and the `(( expression ))` values that are computed with it."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from cel_expr_python import cel
from cel_expr_python.ext import ext_bindings, ext_encoders, ext_lists, ext_math, ext_optional, ext_strings

from kuberepro.base.errors import Inconclusive

_RESERVED = re.compile(
    "ns|cluster|self|items|true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|"
    "namespace|return|var|void|while|bool|bytes|double|dyn|int|list|map|string|type|uint|math|optional|base64|cel"
)
_COMPUTED = re.compile(r"\s*\(\((.*)\)\)\s*", re.DOTALL)
STRING_LITERAL = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*\'""")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_FIELD_PATH = re.compile(r"(?<![\w.\])])[A-Za-z_]\w*(?:\.\w+\b(?!\s*\()|\[\d+\])*")


class ExpressionError(Inconclusive):
    pass


def reserved(word: str) -> bool:
    """Whether CEL or one of our variables has this name, so that a step's id cannot."""
    return bool(_RESERVED.fullmatch(word))


@cache
def _environment(names: frozenset[str]) -> cel.Env:
    extensions = [
        ext_bindings.ExtBindings(),
        ext_encoders.ExtEncoders(),
        ext_lists.ExtLists(),
        ext_math.ExtMath(),
        ext_optional.ExtOptional(),
        ext_strings.ExtStrings(),
    ]
    return cel.NewEnv(variables=dict.fromkeys(names, cel.Type.DYN), extensions=extensions)


@cache
def _program(source: str, names: frozenset[str]) -> cel.Expression:
    try:
        return _environment(names).compile(source)
    except RuntimeError as error:
        detail = re.sub(
            r"INVALID_ARGUMENT: |ERROR: <input>:\d+:\d+: | \(in container ''\)| \[INVALID_ARGUMENT\]", "", str(error)
        )
        raise ExpressionError(detail) from error


@cache
def words(source: str) -> frozenset[str]:
    """Every word of the expression, which includes each variable that it uses."""
    return frozenset(re.findall(r"[A-Za-z_]\w*", source))


def compiled(source: str, names: Collection[str]) -> cel.Expression:
    return _program(source, frozenset(word for word in words(source) if word in names))


def evaluate(source: str, variables: Mapping[str, Any]) -> Any:
    program = compiled(source, variables)
    try:
        value = program.eval(data={name: _for_cel(variables[name]) for name in words(source) if name in variables})
        # The library returns errors as values, and every value it returns is truthy.
        if value.type() == cel.Type.ERROR:
            raise ExpressionError(f"{source.strip()}: {value.value()}")
        return value.plain_value()
    except (RuntimeError, ValueError) as error:
        raise ExpressionError(f"{source.strip()}: {error}") from error


def _for_cel(value: Any) -> Any:
    """The value in a form that the library takes whole.

    It cuts a string at its first NUL, and one lone surrogate or huge integer makes the whole variable an error.
    """
    if isinstance(value, str):
        return _NOT_TEXT.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_for_cel(key): _for_cel(item) for key, item in value.items()}
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return float(str(value))  # by way of text, so that one beyond any float is infinite
    return [_for_cel(item) for item in value] if isinstance(value, list) else value


def field_paths(source: str) -> list[str]:
    """What an expression reads, such as `self.status.phase`: the places to show when it is not true."""
    return list(dict.fromkeys(_FIELD_PATH.findall(STRING_LITERAL.sub('""', source))))


def computed(value: Any) -> str | None:
    """The expression, if the whole value has the form `(( expression ))`."""
    match = isinstance(value, str) and _COMPUTED.fullmatch(value)
    return match[1] if match else None


def find_computed(tree: Any, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    if isinstance(tree, dict | list):
        for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from find_computed(item, (*path, key))
    elif (source := computed(tree)) is not None:
        yield path, source


def fill(tree: Any, variables: Mapping[str, Any], rename: str | None = None) -> Any:
    """A copy with its computed values filled in, and `ns` in each `namespace` field whose value is `rename`."""
    if isinstance(tree, dict):
        return {
            key: variables["ns"] if rename and key == "namespace" and item == rename else fill(item, variables, rename)
            for key, item in tree.items()
        }
    if isinstance(tree, list):
        return [fill(item, variables, rename) for item in tree]
    source = computed(tree)
    return tree if source is None else _as_json(evaluate(source, variables), source)


def _as_json(value: Any, source: str) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_json(item, source) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item, source) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise ExpressionError(f"{source.strip()} gives a {type(value).__name__}, which JSON lacks; wrap it in string()")


def literal(value: str | float | bool | None) -> str:
    """The expression that gives this value."""
    return json.dumps(value, ensure_ascii=False)


def inert(tree: Any) -> Any:
    """A copy in which text of the form `(( ... ))` is a constant that gives that same text."""
    if isinstance(tree, dict):
        return {key: inert(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [inert(item) for item in tree]
    return tree if computed(tree) is None else f"(( {literal(tree)} ))"


def as_text(value: Any) -> str:
    """A computed value where a command line, a header or a variable needs text."""
    return str(value).lower() if isinstance(value, bool) else str(value)
