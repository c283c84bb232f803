"""Gives each shown file the text that is to be written: repaired as its manifests were, and with no secret in it."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles
from kuberepro.base.redaction import REDACTED
from kuberepro.drafting.findings import Command, Piece, Reason, ShownFile
from kuberepro.drafting.reading import repairs
from kuberepro.drafting.reading.objects import expands_too_much
from kuberepro.drafting.reading.secrecy import Censor
from kuberepro.drafting.reading.secret_shapes import is_named_like_a_secret


def trees_of(text: str) -> list[Any]:
    """The documents of a file. There are none if it is not plain YAML or JSON with a map or a list in each."""
    if re.search(r"(?m)^[^\n'\"]*\{\{", text):
        return []
    try:
        trees = documents.parse(text.encode(), Path("file"))
    except BadFiles:
        return []
    is_plain = all(isinstance(tree, dict | list) for tree in trees) and not expands_too_much(text, trees)
    return trees if is_plain else []


def repair(files: list[ShownFile], pieces: list[Piece]) -> None:
    """`pieces` are in the order of their lines."""
    starts = [piece.line for piece in pieces]
    for file in files:
        own = pieces[bisect_left(starts, file.line) : bisect_right(starts, file.last_line)]
        flaws = [piece.flaw for piece in own if piece.flaw and piece.flaw != Reason.TEMPLATE]
        if "{{" in file.text and not trees_of(file.text):
            flaws = [flaw for flaw in flaws if flaw == Reason.CUT]  # a template need not be YAML
        elif not flaws and not file.appends and any(set(piece.repairs) - {repairs.MARKS_REPAIR} for piece in own):
            file.text = "---\n".join(piece.text.rstrip("\n") + "\n" for piece in own)
        file.flaw = file.flaw or next(iter(flaws), None)


def censor(files: list[ShownFile], commands: list[Command], censor: Censor) -> list[ShownFile]:
    """Takes the secrets out, and gives the files that had some."""
    sources = [file.text.partition("secretGenerator")[2] for file in files]
    sources += [command.text for command in commands if "secret" in command.text]
    of_secrets = set(re.findall(r"[\w.-]+", "\n".join(sources)))
    changed = []
    for file in files:
        trees = trees_of(file.text)
        is_manifest = any(isinstance(tree, dict) and ("kind" in tree or "secretGenerator" in tree) for tree in trees)
        name = posixpath.basename(file.path or "")
        if (name in of_secrets or is_named_like_a_secret(name)) and not is_manifest and "kind:" not in file.text:
            text = re.sub(r"(?m)^([\w.-]++ ?[=:] ?)?.+", rf"\1{REDACTED}", file.text)
        else:
            text = censor.clean_file(file.text, trees)
        if text != file.text:
            file.text = text
            changed.append(file)
    return changed
