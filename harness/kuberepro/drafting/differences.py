"""What two versions answered differently to the same steps, each difference with a check for either side."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from kuberepro.scenario.expressions import literal, reserved

Answer = dict[str, Any]  # a step's result
Path = tuple[str | int, ...]

MASK = "\u2026"

_NOISY_FIELDS = ("uid", "resourceVersion", "managedFields", "selfLink", "creationTimestamp", "clusterIP", "clusterIPs")
_NOISY_TEXT = re.compile(
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*Z?|\b0x[0-9a-f]{8,}\b"
)
_GENERATED = re.compile(r"(?<=-)[bcdfghjklmnpqrstvwxz2456789]{5}$")
_ABSENT: Any = object()


@dataclass(frozen=True)
class Difference:
    step: str
    what: str
    values: tuple[Any, Any]
    checks: tuple[str, str] | None  # None where nothing steady tells the two apart


def quiet(answer: Answer, namespace: str) -> Answer:
    """The parts of a result that are worth comparing, with a mask over what is new each time."""
    metadata = answer["object"].get("metadata", {})
    names = [namespace, *([metadata["name"]] if metadata.get("generateName") and metadata.get("name") else [])]

    def walk(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: walk(item, name) for name, item in value.items() if name not in _NOISY_FIELDS}
        if isinstance(value, list):
            return [walk(item) for item in value]
        if not isinstance(value, str):
            return value
        for name in names:
            value = value.replace(name, MASK)
        return _NOISY_TEXT.sub(MASK, _GENERATED.sub(MASK, value) if key in ("name", "secretName") else value)

    stored = answer["object"] if accepted(answer) else {}
    return dict(walk({key: answer[key] for key in ("code", "message", "warnings")} | {"object": stored}))


def accepted(answer: Answer) -> bool:
    return bool(200 <= answer["code"] < 300)


def steady(first: Any, second: Any) -> Any:
    """Two tries on one version, with a mask over whatever they disagree on: that cannot be the version's doing."""
    if isinstance(first, dict) and isinstance(second, dict):
        return {key: steady(first.get(key, _ABSENT), second.get(key, _ABSENT)) for key in first | second}
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return list(map(steady, first, second))
    return first if first == second else MASK


def between(step: str, old: Answer, new: Answer) -> Iterator[Difference]:
    if MASK in (old["code"], new["code"]):
        return
    if old["code"] != new["code"]:
        yield Difference(step, "code", (old["code"], new["code"]), (_says(step, old, None), _says(step, new, None)))
    if old["message"] != new["message"] and not (accepted(old) and accepted(new)):
        checks = _says(step, old, new["message"]), _says(step, new, old["message"])
        apart = old["code"] == new["code"] and _pieces(old["message"]) != _pieces(new["message"])
        usable = apart and MASK not in (old["message"], new["message"]) and "!" in "".join(checks)
        yield Difference(step, "message", (old["message"], new["message"]), checks if usable else None)
    if MASK not in (old["warnings"], new["warnings"], *old["warnings"], *new["warnings"]):
        for one, other in ((old, new), (new, old)):
            for warning in one["warnings"]:
                if warning not in other["warnings"]:
                    yield _warning(step, warning, other["warnings"], one is old)
    if accepted(old) and accepted(new):
        yield from _stored(step, (), old["object"], new["object"])


def _pieces(text: str) -> list[str]:
    return sorted(text.split(MASK), key=len, reverse=True)


def _telling(text: str, others: list[str]) -> str | None:
    """A steady part of the text that none of the others has."""
    for piece in _pieces(text):
        rivals = [each for other in others for each in _pieces(other)]
        shared = max((len(commonprefix([piece, each])) for each in rivals), default=0)  # noqa: RUF071
        for part in (piece[:200], piece[max(shared - 40, 0) :][:200], piece):
            if part.strip() and not any(part in other for other in others):
                return part
    return None


def _says(step: str, answer: Answer, other: str | None) -> str:
    check = f"{step}.code == {answer['code']}"
    if accepted(answer):
        return check
    if own := _telling(answer["message"], [other] if other else []):
        check += f" && {step}.message.contains({literal(own)})"
    if other and (theirs := _telling(other, [answer["message"]])):
        check += f" && !{step}.message.contains({literal(theirs)})"
    return check


def _warning(step: str, warning: str, others: list[str], on_old: bool) -> Difference:
    part = _telling(warning, others)
    check = f"{step}.warnings.exists(w, w.contains({literal(part)}))"
    checks = (check, f"!{check}") if on_old else (f"!{check}", check)
    return Difference(step, "warning", (warning, None) if on_old else (None, warning), checks if part else None)


def _stored(step: str, path: Path, old: Any, new: Any) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            # Releases differ on whether they print a null, which means the same as nothing.
            if old.get(key) is not None or new.get(key) is not None:
                yield from _stored(step, (*path, key), old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, items in enumerate(zip(old, new, strict=True)):
            yield from _stored(step, (*path, index), *items)
    elif old != new and not any(isinstance(side, str) and MASK in side for side in (old, new)):
        values = None if old is _ABSENT else old, None if new is _ABSENT else new
        checks = _holds(step, path, old), _holds(step, path, new)
        yield Difference(step, _reads("object", path), values, checks if checks[0] != checks[1] else None)


def _holds(step: str, path: Path, value: Any) -> str:
    place = _reads(f"{step}.object", path)
    if isinstance(value, list):
        return f"size({place}) == {len(value)}"
    if value is not _ABSENT and not isinstance(value, dict):
        return f"{place} == {literal(value)}"
    parent = _reads(f"{step}.object", path[:-1])
    there = f"has({place})" if _is_field(path[-1]) else f"({literal(path[-1])} in {parent})"
    return f"!{there}" if value is _ABSENT else f"type({place}) == map"


def _is_field(part: str | int) -> bool:
    return isinstance(part, str) and part.isascii() and part.isidentifier() and not reserved(part)


def _reads(start: str, path: Path) -> str:
    return start + "".join(f".{part}" if _is_field(part) else f"[{literal(part)}]" for part in path)
