"""The fields in which an object differs between two builds, every time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kuberepro.drafting.comparing.texts import MASK, masked
from kuberepro.scenario.expressions import literal, reserved

Path = tuple[str | int, ...]

_NOISY = (
    *("uid", "resourceVersion", "managedFields", "selfLink", "creationTimestamp", "clusterIP", "clusterIPs"),
    *("pod-template-hash", "controller-revision-hash", "kubectl.kubernetes.io/last-applied-configuration"),
)
_ABSENT: Any = object()


@dataclass(frozen=True)
class Field:
    path: Path
    sides: tuple[Any, Any]

    @property
    def values(self) -> tuple[Any, Any]:
        old, new = (None if each is _ABSENT else each for each in self.sides)
        return old, new

    @property
    def terms(self) -> list[str]:
        """What a report would call it: its own name, and its values if they are text."""
        name = next((part for part in reversed(self.path) if isinstance(part, str)), "")
        values = [each for each in self.sides if isinstance(each, str)]
        return [name.rpartition("/")[2], *values, *sorted(_types(self.sides[0]) ^ _types(self.sides[1]))]

    def place(self, start: str) -> str:
        return _reads(start, self.path)

    def check(self, start: str, side: int) -> str:
        """An expression that holds for that side's object, which it sees as `start`, and not for the other's."""
        place, value = self.place(start), self.sides[side]
        if all(isinstance(each, list) for each in self.sides) and (
            types := _types(self.sides[0]) ^ _types(self.sides[1])
        ):
            has_it = min(types) in _types(value)
            return f"{'' if has_it else '!'}{place}.exists(each, each.type == {literal(min(types))})"
        if isinstance(value, list):
            return f"size({place}) == {len(value)} && type({place}) == list"
        if isinstance(value, dict):
            return f"type({place}) == map"
        if value is not _ABSENT:
            return f"{place} == {literal(value)}"
        last = self.path[-1]
        return f"!has({place})" if _is_field(last) else f"!({literal(last)} in {_reads(start, self.path[:-1])})"


def _types(items: Any) -> set[str]:
    """The types in a list of conditions. Any other value has none."""
    types = [each.get("type") if isinstance(each, dict) else None for each in items] if isinstance(items, list) else []
    return set(map(str, types)) if all(isinstance(each, str) and each != MASK for each in types) else set()


def between(old_tries: list[Any], new_tries: list[Any]) -> Iterator[Field]:
    return _differing((), _steady(old_tries), _steady(new_tries))


def _steady(tries: list[Any]) -> Any:
    """The value, with a mask over whatever the tries disagree on, since that cannot be the build's doing."""
    first = tries[0]
    if all(isinstance(each, dict) for each in tries):
        keys = dict.fromkeys(key for each in tries for key in each if key not in _NOISY)
        return {key: _steady([each.get(key, _ABSENT) for each in tries]) for key in keys}
    if all(isinstance(each, list) and len(each) == len(first) for each in tries):
        return [_steady(list(items)) for items in zip(*tries, strict=True)]
    if any(each != first for each in tries):
        return MASK
    return MASK if isinstance(first, str) and masked(first) != first else first


def _differing(path: Path, old: Any, new: Any) -> Iterator[Field]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            # Releases differ on whether they print a null, which means the same as nothing.
            if old.get(key) is not None or new.get(key) is not None:
                yield from _differing((*path, key), old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, items in enumerate(zip(old, new, strict=True)):
            yield from _differing((*path, index), *items)
    elif old != new and MASK not in (old, new):
        yield Field(path, (old, new))


def _is_field(part: str | int) -> bool:
    return isinstance(part, str) and part.isascii() and part.isidentifier() and not reserved(part)


def _reads(start: str, path: Path) -> str:
    return start + "".join(f".{part}" if _is_field(part) else f"[{literal(part)}]" for part in path)
