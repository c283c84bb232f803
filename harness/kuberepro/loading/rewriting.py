"""Writes what `bisect` has measured into a scenario's file, and leaves the rest of the file as it is."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.base.files import write_whole
from kuberepro.loading.loader import Loader
from kuberepro.scenario.scenario import Scenario

_WIDTH = 120


def _block(key: str) -> re.Pattern[str]:
    """A top-level key with the lines that belong to it. The first group is the comment on its own line."""
    return re.compile(
        rf"(?m)^{key}:(?:[ \t]+(#.*?)|.*?)\r?$\n?(?:(?:[ \t]*(?:#.*)?\r?\n)*(?:[ \t]+[^#\s]|[\]}}]).*\n?)*"
    )


def write_known(scenario: Scenario, claims: Mapping[str, list[str]], measured: Mapping[str, str | None]) -> list[str]:
    """Adds the claims to `known`. Gives the earlier entries that it has dropped, because they proved wrong."""
    if scenario.combination:
        raise BadInput(f"{scenario.path} has a matrix, and `known` would speak for all of its combinations")
    for build, outcome in scenario.proof.items():
        if measured.get(build.value) not in (None, outcome):
            raise BadInput(f"{scenario.name} is {measured[build.value]} on {build.label}, but its proof says {outcome}")
    entries, dropped = _merged(scenario, claims)
    original = scenario.path.read_bytes()
    text = original.decode(errors="replace")
    old = _block("known").search(text)
    place = old or _block("proof").search(text) or re.search("(?m)^(?=steps:|outcomes:)", text)
    if not place or text.encode() != original:
        raise BadInput(f"{scenario.path} is not UTF-8 YAML with a key on each line, so paste `known` into it yourself")
    block = _as_yaml(entries, old[1] if old else None).replace("\n", "\r\n" if "\r\n" in text else "\n")
    before = text[: place.start() if old else place.end()]
    path = scenario.path.resolve()
    write_whole(path, before + ("" if before.endswith("\n") or not before else "\n") + block + text[place.end() :])
    try:
        Loader().load(scenario.path)
    except BadInput:
        write_whole(path, original)
        raise
    return dropped


def _merged(scenario: Scenario, claims: Mapping[str, list[str]]) -> tuple[dict[str, list[Any]], list[str]]:
    """The new claims, and the earlier ones that say more and do not disagree."""
    entries: dict[str, list[Any]] = {outcome: list(claims.get(outcome, [])) for outcome in scenario.file.outcomes}
    spans = [(versions.Range.parse(text), outcome) for outcome, texts in claims.items() for text in texts]
    dropped = []
    for outcome, earlier in scenario.file.known.items():
        for entry in (item for each in earlier for item in each.as_written()):
            span = versions.Range.parse(entry) if isinstance(entry, str) else None
            if span and any(span.overlaps(other) for other, claimed in spans if claimed != outcome):
                dropped.append(f"{outcome}: {entry}")
            elif not span or not any(_covers(other, span) for other, claimed in spans if claimed == outcome):
                kept = [each for each in entries[outcome] if not (span and _is_within(each, span))]
                entries[outcome] = [*kept, entry]
    return {outcome: sorted(items, key=_lowest) for outcome, items in entries.items() if items}, dropped


def _covers(outer: versions.Range, inner: versions.Range) -> bool:
    return all(edge in outer for edge in outer.edges() + inner.edges() if edge in inner)


def _is_within(entry: Any, span: versions.Range) -> bool:
    return isinstance(entry, str) and _covers(span, versions.Range.parse(entry))


def _lowest(entry: Any) -> versions.Version:
    if not isinstance(entry, str):
        return (10**9,)
    span = versions.Range.parse(entry)
    return min((edge for edge in span.edges() if edge in span), default=())


def _as_yaml(entries: Mapping[str, list[Any]], comment: str | None) -> str:
    lines = [f"known:  {comment}" if comment else "known:"]
    for outcome, items in entries.items():
        listed = ", ".join(each if re.fullmatch(r"\d+\.\d+\.\d+", str(each)) else json.dumps(each) for each in items)
        key = outcome if re.fullmatch(r"[\w-]+", outcome) else json.dumps(outcome)
        if len(line := f"  {key}: [{listed}]") <= _WIDTH:
            lines.append(line)
        else:
            rows = textwrap.wrap(f"{listed},", _WIDTH - 4, break_long_words=False, break_on_hyphens=False)
            lines += [f"  {key}: [", *(f"    {row}" for row in rows), "  ]"]
    return "\n".join(lines) + "\n"
