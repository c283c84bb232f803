"""Builds, and what each is expected to show."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from kuberepro.base import versions
from kuberepro.base.errors import BadInput, suggestion
from kuberepro.results.record import UNRECORDED
from kuberepro.scenario.model import ScenarioFile
from kuberepro.scenario.subject import Subject

NO_VERSION = "0.0.0"  # of a build that is no release

Kind = Literal["cluster", "version", "path", "image", "git", "stand-in", "installed", "external", "idle"]

_ARCHIVES = (".tar", ".tar.gz", ".tgz")
_KINDS_BY_SUBJECT = {
    "kubernetes": ("version", "path", "image", "installed"),
    "manifest": ("path", "installed"),
    "tool": ("version", "path", "image", "git"),
    "controller": ("version", "path", "image", "git", "stand-in", "installed", "external"),
}


@dataclass(frozen=True)
class Build:
    kind: Kind
    label: str  # as people write it
    value: str = ""  # the version, the absolute path, the image, the git reference or the stand-in's name
    is_named: bool = field(default=False, compare=False)  # by the user, in an option, which allows its download

    @classmethod
    def release(cls, version: str) -> "Build":
        return cls("version", version, version)

    @property
    def version(self) -> str | None:
        return self.value if self.kind == "version" else None

    @property
    def path(self) -> Path | None:
        return Path(self.value) if self.kind == "path" else None

    @property
    def image(self) -> str | None:
        """A reference, or the absolute path of an archive."""
        return self.value if self.kind == "image" else None

    @property
    def git_ref(self) -> str | None:
        return self.value if self.kind == "git" else None

    @property
    def stand_in(self) -> str | None:
        return self.value if self.kind == "stand-in" else None

    @property
    def same_as(self) -> tuple[str, str]:
        return self.kind, self.value


CLUSTER = Build("cluster", "cluster")  # whichever version the cluster turns out to have
EXTERNAL = Build("external", "external")
INSTALLED = Build("installed", "installed")
IDLE = Build("idle", "idle")  # does nothing, so that `prove` can see that nothing is not taken for a fix


def parse_build(text: str, subject: Subject, base: Path) -> Build:
    """`base` is the folder that a relative path starts from."""
    build = _parse(text, base)
    if build.kind not in _KINDS_BY_SUBJECT[subject.kind]:
        allowed = ", ".join(_KINDS_BY_SUBJECT[subject.kind])
        raise BadInput(f"'{text}' cannot be a build of {subject.name}, which takes: {allowed}")
    if build.kind == "stand-in" and subject.file and build.value not in subject.file.stand_ins:
        names = list(subject.file.stand_ins)
        raise BadInput(f"{subject.name} has no {text}{suggestion(build.value, names) or f'; it has {names}'}")
    if build.git_ref and subject.file and not subject.file.source:
        raise BadInput(f"'{text}' needs a 'source' in {subject.path}, which says how a commit is built")
    return build


def _parse(text: str, base: Path) -> Build:
    prefix, _, rest = text.partition(":")
    if text in ("installed", "external"):
        return INSTALLED if text == "installed" else EXTERNAL
    if prefix == "stand-in":
        return Build("stand-in", text, rest)
    if prefix == "git":
        if not rest or rest.startswith("-"):
            raise BadInput(f"'{text}' names no commit")
        return Build("git", text, rest)
    if versions.is_version(text):
        return Build("version", text, versions.plain(text))
    if prefix == "image" and not rest.endswith(_ARCHIVES):
        if not rest or rest.startswith("-"):
            raise BadInput(f"'{text}' names no image")
        return Build("image", text, rest)
    try:
        path = (base / Path(rest if prefix == "image" else text).expanduser()).resolve()
    except (RuntimeError, ValueError) as error:
        raise BadInput(f"{text!r} is not a path: {error}") from error
    return Build("image" if text.endswith(_ARCHIVES) else "path", text, str(path))


def missing_file(build: Build) -> bool:
    return build.value.startswith("/") and not Path(build.value).exists()


def _release_of(build: Build, subject: Subject) -> str | None:
    return subject.file.stand_ins[build.value].replaces if build.stand_in and subject.file else build.version


def proved(proof: dict[Build, str], build: Build, subject: Subject) -> str | None:
    """What `proof` says of this build. A stand-in answers for the version that it replaces."""
    version = _release_of(build, subject)
    for each, outcome in proof.items():
        if each.same_as == build.same_as:
            return outcome
    covering = (each for each in proof if each.version and version and versions.within(version, each.value))
    return next((proof[each] for each in covering), None)


def recorded(file: ScenarioFile, proof: dict[Build, str]) -> list[tuple[versions.Range, str]]:
    """Every claim that the scenario makes about versions on any Kubernetes, `proof` first."""
    claims = [(build.value, outcome) for build, outcome in proof.items() if build.version]
    for outcome, entries in file.known.items():
        claims += [(text, outcome) for entry in entries if not entry.kubernetes for text in entry.versions]
    return [(versions.Range.parse(text), outcome) for text, outcome in claims]


def claimed(claims: list[tuple[versions.Range, str]], version: versions.Version) -> str | None:
    return next((outcome for span, outcome in claims if version in span), None)


def known_on(file: ScenarioFile, version: str, server: str | None) -> str | None:
    """What the entries of `known` that are about this Kubernetes version say of a version of the subject."""
    for outcome, entries in file.known.items():
        ranges = (text for entry in entries if entry.holds_on(server) for text in entry.versions)
        if any(versions.within(version, text) for text in ranges):
            return outcome
    return None


def expected(file: ScenarioFile, proof: dict[Build, str], build: Build, subject: Subject, server: str | None) -> str:
    version = _release_of(build, subject)
    if outcome := (version and known_on(file, version, server)) or proved(proof, build, subject):
        return outcome
    if build.stand_in:
        return build.value if build.value in file.outcomes else UNRECORDED
    if build == CLUSTER:
        return UNRECORDED
    if not build.version:
        return "fixed"
    claims = recorded(file, proof)
    numbers = versions.padded(versions.parse(build.value))
    if outcome := claimed(claims, numbers):
        return outcome
    # Past the last claim, a fix is expected to stay.
    edges = [edge for span, _ in claims for edge in span.edges() if claimed(claims, edge)]
    newest = max(edges, default=None)
    return "fixed" if newest and numbers > newest and claimed(claims, newest) == "fixed" else UNRECORDED
