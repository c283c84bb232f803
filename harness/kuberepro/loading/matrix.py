"""The combinations of a scenario's `matrix`, each of which is loaded as a scenario of its own."""

import hashlib
import itertools
import json
import math
import re
from typing import Any

from kuberepro.base import documents
from kuberepro.loading.problems import Problems
from kuberepro.scenario import expressions

MAX_COMBINATIONS = 256

Combination = dict[str, Any]

_FIT_FOR_A_NAME = re.compile(r"[\w.+-]{1,40}", re.ASCII)


def combinations(problems: Problems) -> dict[str, Combination]:
    """Each combination by its label, such as `size=5`. A scenario with no matrix has one, which is empty."""
    if "matrix" not in problems.tree:
        return {"": {}}
    matrix = documents.read(problems.file)[0]["matrix"]  # again, as its values have types
    written = problems.tree["matrix"]
    matrix = _with_keys_as_written(matrix, written)
    if flaw := _flaw(matrix) or _changed_value(matrix, written):
        problems.add(("matrix",), flaw)
        return {}
    if isinstance(matrix, dict):
        matrix = [dict(zip(matrix, values, strict=True)) for values in itertools.product(*matrix.values())]
    found: dict[str, Combination] = {}
    for combination in matrix:
        label = ",".join(f"{key}={_label(value)}" for key, value in combination.items())
        if label in found:
            problems.add(("matrix",), f"the matrix has {label} twice")
        found[label] = combination
    return found


def _with_keys_as_written(matrix: Any, written: Any) -> Any:
    """In a manifest, YAML would read the keys `n` and `y` as booleans."""
    if isinstance(matrix, list):
        return [_with_keys_as_written(*pair) for pair in zip(matrix, written, strict=True)]
    if isinstance(matrix, dict) and len(matrix) == len(written):
        return dict(zip(written, matrix.values(), strict=True))
    return matrix


def _changed_value(typed: Any, written: Any) -> str | None:
    """Names a value that YAML reads as something that looks different, such as the version 1.30 as 1.3."""
    if isinstance(typed, dict | list) and len(typed) == len(written):
        items = (each.values() if isinstance(each, dict) else each for each in (typed, written))
        return next(filter(None, itertools.starmap(_changed_value, zip(*items, strict=True))), None)
    read = expressions.as_text(typed)
    if isinstance(typed, int | float) and isinstance(written, str) and read != written.lower():
        return f"{written} in the matrix would be read as {read}; write that, or put {written} in quotes"
    return None


def _flaw(matrix: Any) -> str | None:
    if isinstance(matrix, dict) and matrix:
        for key, values in matrix.items():
            if not isinstance(values, list) or not values:
                return f"'{key}' in the matrix must be a list of at least one value"
        keys, count = list(matrix), math.prod(map(len, matrix.values()))
    elif isinstance(matrix, list) and matrix and all(isinstance(each, dict) and each for each in matrix):
        keys, count = [key for each in matrix for key in each], len(matrix)
    else:
        return "a matrix is a map of lists, such as {size: [0, 1]}, or a list of maps, such as [{size: 0}, {size: 1}]"
    for key in keys:
        if not re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII):
            return f"'{key}' in the matrix must be letters, digits and _"
    if count > MAX_COMBINATIONS:
        return f"the matrix has {count:,} combinations, and the limit is {MAX_COMBINATIONS}"
    return None


def _label(value: Any) -> str:
    """A value that would not do in a case's name is told by a digest, which reordering the matrix does not change."""
    text = "null" if value is None else expressions.as_text(value)
    if not isinstance(value, dict | list) and _FIT_FOR_A_NAME.fullmatch(text):
        return text
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:6]
