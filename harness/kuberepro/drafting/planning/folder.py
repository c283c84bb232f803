"""The files of a draft's folder, each in every version that the report shows."""

import posixpath
import re
from collections import defaultdict

from kuberepro.base import locations
from kuberepro.drafting.findings import ShownFile
from kuberepro.scenario.manifests import KUSTOMIZATIONS

REVISIONS = "revisions"  # the folder for files that a step copies into place

_FOLDER = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
_FILE = re.compile(
    r"\w[\w.-]{0,99}\.(?:ya?ml|json|tpl|txt|tf|tfvars|env|properties|conf)|Kustomization|\.helmignore|\.env", re.ASCII
)
# kuberepro reads subject files from the first, and pytest would run the last as a doctest.
_SPECIAL = re.compile(rf"(?i)(?:.*/)?subjects/.*|{REVISIONS}/.*|(?:.*/)?test[^/]*\.txt")


def inside(folder: str, name: str) -> str | None:
    """The path from the top of the draft, or None if it leaves the draft."""
    path = posixpath.normpath(posixpath.join(folder, name))
    return None if path.startswith(("/", "~", "../")) or path == ".." or "\\" in path or "/~" in path else path


def why_not_written(path: str | None) -> str | None:
    if path is None:
        return "its path leaves the scenario's folder"
    *folders, name = path.split("/")
    if name.lower() in locations.SCENARIO_FILES or _SPECIAL.fullmatch(path):
        return "its name means something to kuberepro or to pytest"
    if not _FILE.fullmatch(name) or not all(_FOLDER.fullmatch(each) and not _FILE.fullmatch(each) for each in folders):
        return "only plain names of manifests, charts, Kustomize trees and Terraform files are written"
    return "its path is too long" if len(path) > 200 else None


class Folder:
    def __init__(self) -> None:
        self.versions: dict[str, list[ShownFile]] = defaultdict(list)  # by path, in the report's order
        self.unnamed: list[ShownFile] = []

    def add(self, path: str, file: ShownFile) -> None:
        self.unnamed = [each for each in self.unnamed if each is not file]
        versions = self.versions[path]
        versions.append(file)
        versions.sort(key=lambda each: each.named_at)

    def move(self, old: str, new: str) -> None:
        for file in self.versions.pop(old):
            self.add(new, file)

    def has(self, path: str) -> bool:
        return path in self.versions

    def below(self, folder: str) -> list[str]:
        return [path for path in self.versions if folder == "." or path.startswith(f"{folder}/")]

    def at(self, path: str, line: int) -> ShownFile:
        """The version that a command on this line reads. If all come later, the report shows the file afterwards."""
        versions = self.versions[path]
        return next((each for each in reversed(versions) if each.named_at <= line), versions[0])

    def kustomization_in(self, folder: str) -> str | None:
        return next(filter(self.has, (posixpath.normpath(f"{folder}/{name}") for name in KUSTOMIZATIONS)), None)
