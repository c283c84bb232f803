"""From a report's bytes to its objects, versions, title and links, with no secret left in any of them."""

import re
import textwrap
from dataclasses import dataclass

from kuberepro.base.errors import BadInput
from kuberepro.drafting import blocks, braces, metadata, unused
from kuberepro.drafting.findings import Found, Note
from kuberepro.drafting.objects import ChosenObjects
from kuberepro.drafting.secrecy import Censor

MAX_BYTES = 8 * 2**20

_INVISIBLE = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]|[\u200b\ufeff]")


@dataclass(frozen=True)
class Report:
    title: str
    links: list[str]
    versions: dict[str, str]
    objects: list[Found]
    repairs: list[Note]
    left_out: list[Note]


def read(content: bytes, name: str) -> Report:
    text = _decode(content, name)
    lines = [_INVISIBLE.sub("", line) for line in text.split("\n")]
    in_blocks, rest = blocks.find(lines)
    in_braces, rest = braces.find(rest)
    chosen = ChosenObjects(in_blocks + in_braces)
    repairs = set(chosen.repairs)
    if invisible := _INVISIBLE.search(text):
        repairs.add(Note(text.count("\n", 0, invisible.start()) + 1, "removed colour codes and zero-width characters"))
    prose = "\n".join(rest)
    notes = [*repairs, *{*chosen.left_out, *unused.notes(rest)}]
    links = metadata.links(prose)

    manifests, (title, *words) = Censor("\n".join(lines), chosen.trees).clean(
        [each.manifest for each in chosen.objects], [metadata.title(rest), *links, *(note.text for note in notes)]
    )
    objects = [Found(each.line, manifest) for each, manifest in zip(chosen.objects, manifests, strict=True)]
    cleaned = [Note(note.line, text[:300]) for note, text in zip(notes, words[len(links) :], strict=True)]
    redactions = [
        Note(after.line, f"redacted secret values in {after.label}")
        for before, after in zip(chosen.objects, objects, strict=True)
        if before.manifest != after.manifest
    ]
    return Report(
        title=textwrap.shorten(title[:1000], 100, placeholder="..."),
        links=words[: len(links)][:20],
        versions=metadata.versions(prose),
        objects=objects,
        repairs=sorted(cleaned[: len(repairs)] + redactions),
        left_out=sorted(cleaned[len(repairs) :]),
    )


def _decode(content: bytes, name: str) -> str:
    if len(content) > MAX_BYTES:
        raise BadInput(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB; leave out the logs")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{name}:{line}: is not UTF-8 text; save it as UTF-8") from error
    if "\0" in text:
        raise BadInput(f"{name} has NUL bytes, so it is not UTF-8 text; save it as UTF-8")
    if not text.strip():
        raise BadInput(f"{name} is empty")
    return re.sub(r"\r{1,2}\n|\r", "\n", text)
