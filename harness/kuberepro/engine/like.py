"""`like`: a pattern against a value, with every difference by path."""

from collections.abc import Iterator
from typing import Any, NamedTuple

MISSING = type("Missing", (), {"__repr__": lambda _: "(missing)"})()


class Mismatch(NamedTuple):
    path: str
    expected: Any
    actual: Any


def differences(pattern: Any, value: Any, path: str = "") -> Iterator[Mismatch]:
    """Maps are subsets. Each object in a list matches a different item, in any order. Everything else is exact."""
    if isinstance(pattern, dict) and pattern and isinstance(value, dict):
        for key, wanted in pattern.items():
            yield from differences(wanted, value.get(key, MISSING), f"{path}.{key}" if path else key)
    elif isinstance(pattern, list) and any(isinstance(item, dict) for item in pattern) and isinstance(value, list):
        yield from _unmatched(pattern, value, path)
    elif not _equal(pattern, value):
        yield Mismatch(path, pattern, value)


def matches(pattern: Any, value: Any) -> bool:
    return next(differences(pattern, value), None) is None


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_equal(item, right[key]) for key, item in left.items())
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)  # in Python, True == 1


def _unmatched(patterns: list[Any], items: list[Any], path: str) -> Iterator[Mismatch]:
    """A loose pattern must not use up the only item that a tight one fits, so this is a bipartite matching."""
    fits = [[index for index, item in enumerate(items) if matches(pattern, item)] for pattern in patterns]
    owners: dict[int, int] = {}

    def place(pattern: int, tried: set[int]) -> bool:
        for item in sorted(fits[pattern], key=owners.__contains__):
            if item not in tried:
                tried.add(item)
                if item not in owners or place(owners[item], tried):
                    owners[item] = pattern
                    return True
        return False

    for pattern in [patterns[index] for index in range(len(patterns)) if not place(index, set())]:
        free = (index for index in range(len(items)) if index not in owners)
        misses = (list(differences(pattern, items[index], f"{path}[{index}]")) for index in free)
        yield from min(misses, key=len, default=None) or [Mismatch(f"{path}[]", pattern, MISSING)]
