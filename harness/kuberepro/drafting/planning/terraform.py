"""Puts Terraform files in their places, and checks that they use nothing but the case's cluster."""

import posixpath
import re

from kuberepro.drafting.findings import Note
from kuberepro.drafting.planning.calls import NotLive
from kuberepro.drafting.planning.folder import Folder

_CONFIGURATION = re.compile(r'(?m)^(?:resource|data|provider|variable) "[\w-]+"')
# The case's own provider takes the place of these two blocks.
_SETTINGS = re.compile(
    r'(?m)^(?:terraform|provider "kubernetes") ?\{(?:[^\n{}]*\}|.*+(?:\n(?:[ \t#].*+)?)*?\n\}) *$\n?'
)
_BLOCK = re.compile(r"(?m)^[ \t]*+([\w-]++)[ \t]*+(?:\"?([\w-]++)\"?[ \t]*+)?[^=\n{]*+\{")
_TOP_BLOCKS = ("variable", "output", "locals")
# A block of one of these kinds runs a program, fetches something, or names another place for the state or the cluster.
_REACHING = ("terraform", "provider", "provisioner", "connection", "module", "import", "check", "ephemeral", "action")
_FUNCTIONS = frozenset(
    """base64decode base64encode coalesce concat contains element flatten for format if in join jsondecode jsonencode
    keys length list lookup lower map merge nonsensitive object range replace sensitive set split tolist tomap tonumber
    toset tostring trimspace try upper values yamldecode yamlencode""".split()  # noqa: SIM905
)


def arrange(folder: Folder, notes: list[Note]) -> list[str]:
    """Names the blocks that are Terraform's, takes the reporter's settings out, and gives the files' folders."""
    for number, file in enumerate([each for each in folder.unnamed if _CONFIGURATION.search(each.text)]):
        labels = set(re.findall(r'(?m)^resource .*"', file.text))
        earlier = (
            path for path, versions in folder.versions.items() if any(each in versions[0].text for each in labels)
        )
        folder.add(next(earlier, f"main-{number + 1}.tf" if number else "main.tf"), file)
    paths = [path for path in folder.versions if path.endswith(".tf")]
    for file in (each for path in paths for each in folder.versions[path]):
        if (text := _SETTINGS.sub("", file.text)) != file.text:
            file.text = text.lstrip("\n")
            notes.append(Note(file.line, "removed the settings of Terraform and its provider, as the case has its own"))
    return list(dict.fromkeys(posixpath.dirname(path) or "." for path in paths))


def files_read(folder: Folder, place: str, line: int) -> list[str]:
    """The module's files. Raises NotLive unless they hold only Kubernetes resources and plain expressions."""
    read = [path for path in folder.below(place) if (posixpath.dirname(path) or ".") == place]
    read = [path for path in read if re.search(r"\.tf(?:vars|\.json)?$", path)]
    if not read:
        raise NotLive("the report shows no Terraform files")
    for path in read:
        text = folder.at(path, line).text
        if path.endswith(".json") or "/*" in re.sub(r'"[^"$\n]*"', "", text):
            raise NotLive(f"{path} is written in a way that is not checked")
        for kind, label in _BLOCK.findall(text):
            is_foreign = kind in ("resource", "data") and label and not label.startswith("kubernetes_")
            if is_foreign or kind in _REACHING or (label and kind not in ("resource", "data", "dynamic", *_TOP_BLOCKS)):
                raise NotLive(f"{path} has a {kind} block that is not known to stay inside the case")
        if word := re.search(r"\b(provisioner|backend)\s*\"", text):
            raise NotLive(f"{path} has a {word[1]} block that is not known to stay inside the case")
        code = re.sub(r"(?m)^\s*#[^$%\n]*$", "", text)
        if unknown := [name for name in re.findall(r"(?<![\w-])([\w:]++)\s*+\(", code) if name not in _FUNCTIONS]:
            raise NotLive(f"{path} calls {unknown[0]:.40}, which is not known to stay inside the case")
    return read
