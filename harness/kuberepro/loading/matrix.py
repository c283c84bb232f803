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
    if flaw := _flaw(matrix):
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
