"""Collects the problems of one file, and words pydantic's complaints for people."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, Problem, suggestion
from kuberepro.scenario import expressions
from kuberepro.scenario.fields import Location

M = TypeVar("M", bound=BaseModel)

_WANTED = {"string_type": "text", "dict_type": "a map", "model_type": "a map", "list_type": "a list"}


@dataclass(frozen=True)
class Origin:
    """Where a part of a scenario was written."""

    file: Path
    tree: Any  # the whole file
    where: Location
    used_by: tuple[str, ...] = ()  # the places of the `use` steps that led to the file, nearest first

    def place(self) -> str:
        return self.problem((), "").place

    def problem(self, below: Location, message: str) -> Problem:
        return self.with_users(Problem(self.file, documents.line_of(self.tree, (*self.where, *below)), message))

    def with_users(self, problem: Problem) -> Problem:
        return problem.with_remark(f"used by {', which is used by '.join(self.used_by)}") if self.used_by else problem


class Problems:
    def __init__(self, file: Path, tree: Any, found: list[Problem], origin: Origin | None = None) -> None:
        """`origin` is for a tree that is only a part of a file, or whose file another one uses."""
        self.origins: dict[tuple[str | int, ...], Origin] = {}  # of each step, by its place once `use` is expanded
        self._origin = origin or Origin(file, tree, ())
        self.file = file
        self.tree = tree
        self.found = found

    @classmethod
    def of_file(cls, file: Path, typed_under: Collection[str], found: list[Problem]) -> "Problems":
        trees = documents.read(file, typed_under)
        if len(trees) != 1 or not isinstance(trees[0], dict):
            what = "is empty" if not trees else "must be one YAML map, with no '---' inside"
            raise BadFiles([Problem(file, documents.line_of(trees[-1], ()) if trees else 1, what)])
        return cls(file, trees[0], found)

    def at(self, where: Location, message: str) -> Problem:
        if origin := self.origins.get(tuple(where[:2])):
            return origin.problem(where[2:], message)
        return self._origin.problem(where, message)

    def origin_of(self, where: Location) -> Origin:
        return self.origins.get(tuple(where[:2]), self._origin)

    def add(self, where: Location, message: str) -> None:
        self.found.append(self.at(where, message))

    def parse(self, model: type[M], where: Location, tree: Any, fallback: dict[str, Any] | None = None) -> M | None:
        """The part of the file that is at `where`, as a model. What is wrong with it is added to the problems.

        A part that is sound without its faulty keys is given without them, so that its other problems are found in the
        same pass. `fallback` has values for the keys that the model cannot do without.
        """
        try:
            return model.model_validate(tree)
        except ValidationError as failure:
            errors = failure.errors()
        for error in errors:
            self.add((*where, *error["loc"]), _worded(error, model, where))
        faulty = {error["loc"][0] for error in errors if error["loc"]}
        try:
            return model.model_validate((fallback or {}) | {key: tree[key] for key in tree if key not in faulty})
        except (ValidationError, TypeError):
            return None

    def expression(self, where: Location, source: str, names: Collection[str]) -> None:
        try:
            expressions.compiled(source, names)
        except expressions.ExpressionError as error:
            unknown = str(error).partition("undeclared reference to '")[2].partition("'")[0].partition(".")[0]
            first, _, rest = str(error).partition("\n")
            self.add(where, f"bad expression: {first}{suggestion(unknown, names)}\n{rest}".strip())

    def computed_values(self, where: Location, tree: Any, names: Collection[str]) -> None:
        for below, source in expressions.find_computed(tree):
            self.expression((*where, *below), source, names)


def keys_of(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def unknown_key(key: str, keys: list[str]) -> str:
    return f"unknown key '{key}'{suggestion(key, keys) or '; the keys here are ' + ', '.join(keys)}"


def _model_at(model: type[BaseModel], where: Location) -> type[BaseModel]:
    """The model of the part that the keys lead to."""
    for key in where:
        if key in model.model_fields:
            model = _model_in(model.model_fields[str(key)].annotation) or model
    return model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if arguments := get_args(annotation):
        return next(filter(None, map(_model_in, arguments)), None)
    return annotation if isinstance(annotation, type) and issubclass(annotation, BaseModel) else None


def _worded(error: ErrorDetails, model: type[BaseModel], where: Location) -> str:
    names = [part for part in (*where, *error["loc"]) if isinstance(part, str) and "[" not in part]
    key = names[-1] if names else "the file"
    if error["type"] == "extra_forbidden":
        return unknown_key(key, keys_of(_model_at(model, error["loc"][:-1])))
    if error["type"] == "missing":
        return f"'{key}' is missing"
    if error["type"] == "value_error":
        return error["msg"].removeprefix("Value error, ")
    if error["type"] == "too_short":
        return f"'{key}' is empty"
    if error["type"] in _WANTED:
        return f"'{key}' must be {_WANTED[error['type']]}" + (", and is empty" if error["input"] is None else "")
    return f"'{key}': {error['msg'].removeprefix('Input ')}, not {error['input']!r:.60}"
