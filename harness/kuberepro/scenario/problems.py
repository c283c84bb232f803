"""Collects the problems of one file, and words pydantic's complaints for people."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, Problem, suggestion
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check
from kuberepro.scenario.model import ClusterNeeds, Requires
from kuberepro.scenario.step import Request, Step
from kuberepro.scenario.subject import Release, StandIn

M = TypeVar("M", bound=BaseModel)
Location = Sequence[str | int]

_MODEL_BELOW: dict[str | int, type[BaseModel]] = {
    "steps": Step,
    "request": Request,
    "requires": Requires,
    "cluster": ClusterNeeds,
    "stand_ins": StandIn,
    "release": Release,
    **dict.fromkeys(("outcomes", "wait", "until", "any"), Check),
}
_WANTED = {"string_type": "text", "dict_type": "a map", "model_type": "a map", "list_type": "a list"}


class Problems:
    def __init__(self, file: Path, tree: Any, found: list[Problem]) -> None:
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
        return Problem(self.file, documents.line_of(self.tree, where), message)

    def add(self, where: Location, message: str) -> None:
        self.found.append(self.at(where, message))

    def validate(self, model: type[M]) -> M | None:
        try:
            return model.model_validate(self.tree)
        except ValidationError as failure:
            for error in failure.errors():
                self.add(error["loc"], _worded(error, model))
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


def salvage(model: type[M], tree: Any) -> M | None:
    """The part, if it is sound apart from unknown keys, so that its other problems are found in the same pass."""
    with suppress(ValidationError, AttributeError):
        return model.model_validate({key: value for key, value in tree.items() if key in _keys(model)})
    return None


def _keys(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _worded(error: ErrorDetails, top: type[BaseModel]) -> str:
    names = [part for part in error["loc"] if isinstance(part, str) and "[" not in part]
    key = names[-1] if names else "the file"
    if error["type"] == "extra_forbidden":
        keys = _keys(next((_MODEL_BELOW[part] for part in reversed(names[:-1]) if part in _MODEL_BELOW), top))
        return f"unknown key '{key}'{suggestion(key, keys) or '; the keys here are ' + ', '.join(keys)}"
    if error["type"] == "missing":
        return f"'{key}' is missing"
    if error["type"] == "value_error":
        return error["msg"].removeprefix("Value error, ")
    if error["type"] == "too_short":
        return f"'{key}' is empty"
    if error["type"] in _WANTED:
        return f"'{key}' must be {_WANTED[error['type']]}" + (", and is empty" if error["input"] is None else "")
    return f"'{key}': {error['msg'].removeprefix('Input ')}, not {error['input']!r:.60}"
