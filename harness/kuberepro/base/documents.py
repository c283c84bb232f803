"""Reads YAML (and so JSON) as kubectl does, keeping line numbers and refusing what would be misread in silence."""

import base64
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import yaml

from kuberepro.base import scalars
from kuberepro.base.errors import BadFiles, Problem

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 200
MAX_VALUES = 2_000_000  # with every alias expanded

_NBSP = "\xa0"
_NBSP_ADVICE = "a non-breaking space stands where YAML needs an ordinary one; retype the spaces"
_TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH} levels"
_ODD_INDENT = re.compile(rb"^ *(\t|\xc2\xa0)[^\r\n]*?\S", re.MULTILINE)


class Map(dict[str, Any]):
    line: int
    lines: dict[str, int]


class Seq(list[Any]):
    line: int
    lines: dict[int, int]


def line_of(tree: Any, path: Sequence[str | int]) -> int:
    """The line of the deepest part of `path` that the document has."""
    line = getattr(tree, "line", 1)
    for part in path:
        if part in getattr(tree, "lines", ()):
            line, tree = tree.lines[part], tree[part]
    return line


def read(file: Path, typed_under: Collection[str] | None = None) -> list[Any]:
    try:
        with file.open("rb") as stream:
            return parse(stream.read(MAX_BYTES + 1), file, typed_under)
    except OSError as error:
        raise BadFiles([Problem(file, 1, f"cannot be read: {error.strerror}")]) from error


def parse(content: bytes, file: Path, typed_under: Collection[str] | None = None) -> list[Any]:
    """The documents that are not empty.

    With `typed_under`, scalars are numbers and booleans only below those keys. Elsewhere they stay as written, so
    that version 1.30 does not turn into 1.3.
    """
    if len(content) > MAX_BYTES:
        raise BadFiles([Problem(file, 1, f"is larger than the limit of {MAX_BYTES >> 20} MiB")])
    builder = _Builder(content, typed_under)
    try:
        return builder.documents()
    except yaml.MarkedYAMLError as error:
        raise BadFiles([_syntax_problem(error, content, file)]) from error
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise BadFiles([Problem(file, line, f"is not UTF-8 text ({error.reason}); save it as UTF-8")]) from error
    except ValueError as error:
        raise BadFiles([Problem(file, builder.line, str(error))]) from error


def _syntax_problem(error: yaml.MarkedYAMLError, content: bytes, file: Path) -> Problem:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    near = b"\n".join(content.split(b"\n", line)[max(line - 2, 0) : line])
    if odd := _ODD_INDENT.search(near):
        return Problem(file, line, "a tab is used for indentation; use spaces" if odd[1] == b"\t" else _NBSP_ADVICE)
    if b"```" in near:
        return Problem(file, line, "a Markdown fence (```) is not YAML; remove it")
    if "nesting depth" in str(error.problem):  # the parser looks ahead, and has a higher limit of its own
        return Problem(file, line, _TOO_DEEP)
    hint = "; quote a value that contains ': '" if "mapping values" in str(error.problem) else ""
    hint = "; quote an expression that has : [ ] { } or a comma in it" if b"((" in near else hint
    return Problem(file, line, f"not valid YAML: {error.problem} {error.context or ''}".strip() + hint)


class _Builder:
    """Builds values from parser events, so that the limits apply before anything large exists."""

    def __init__(self, content: bytes, typed_under: Collection[str] | None) -> None:
        self._next: Callable[[], Any] = yaml.CSafeLoader(content).get_event
        self._typed_under = typed_under
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._deepest = 0
        self.line = 1

    def documents(self) -> list[Any]:
        found = []
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent):
                found.append(self._value(event, 0, self._typed_under is None))
        return [document for document in found if document is not None]

    def _value(self, event: Any, depth: int, typed: bool) -> Any:
        self.line = line = event.start_mark.line + 1
        if type(event) is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise ValueError("an alias has no complete anchor before it; quote a value that starts with *")
            value, size, height = self._anchors[event.anchor]
            self._count(size, depth + height)
            return value
        before, outer_deepest, self._deepest = self._values, self._deepest, depth
        self._count(1, depth)
        if type(event) is yaml.ScalarEvent:
            value = _scalar(event, typed)
        else:
            value = self._map(depth, typed) if type(event) is yaml.MappingStartEvent else self._list(depth, typed)
            value.line = line
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before, self._deepest - depth
        self._deepest = max(self._deepest, outer_deepest)
        return value

    def _count(self, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        if self._values > MAX_VALUES:
            raise ValueError(f"with aliases expanded, the file has more than the limit of {MAX_VALUES:,} values")

    def _list(self, depth: int, typed: bool) -> Seq:
        items = Seq()
        items.lines = {}
        while (event := self._next()) and type(event) is not yaml.SequenceEndEvent:
            items.lines[len(items)] = event.start_mark.line + 1
            items.append(self._value(event, depth + 1, typed))
        return items

    def _map(self, depth: int, typed: bool) -> Map:
        mapping = Map()
        mapping.lines = {}
        while (event := self._next()) and type(event) is not yaml.MappingEndEvent:
            key = self._value(event, depth + 1, typed)
            if isinstance(key, dict | list):
                raise ValueError("a key must be text; quote a value that starts with '{{'")
            if key == "<<" and not getattr(event, "style", None):
                _merge(mapping, self._value(self._next(), depth, typed))
                continue
            key = scalars.as_key(key)
            if key in mapping.lines:
                hint = "; is a '---' missing between two objects?" if depth == 0 else ""
                raise ValueError(f"key '{key}' is already on line {mapping.lines[key]}{hint}")
            mapping.lines[key] = self.line
            mapping[key] = self._value(self._next(), depth + 1, typed or key in (self._typed_under or ()))
        return mapping


def _scalar(event: yaml.ScalarEvent, typed: bool) -> scalars.Scalar:
    text = event.value
    tag = event.tag and event.tag.removeprefix("tag:yaml.org,2002:")
    if tag == "binary":
        return base64.b64decode(text).decode(errors="replace")
    if tag not in ("int", "float", "bool", "null") and (tag or event.style):
        return text
    if _NBSP in text and (text[0] == _NBSP or text[-1] == _NBSP or text[:2] == f"-{_NBSP}" or f":{_NBSP}" in text):
        raise ValueError(_NBSP_ADVICE)
    return scalars.resolve(text) if typed or text in scalars.NULLS else text


def _merge(mapping: Map, sources: Any) -> None:
    # kubectl lets a merge override the keys before it, and the first of several sources win.
    for source in reversed(sources) if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise ValueError("'<<' merges maps only")
        mapping.update(source)
