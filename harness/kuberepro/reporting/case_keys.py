"""Where a result belongs. Two results are runs of the same case only if their keys are equal."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from kuberepro.backends.choice import backend_class
from kuberepro.base import versions
from kuberepro.downloads import packages
from kuberepro.options import BACKENDS
from kuberepro.results.record import Result


class Column(NamedTuple):
    backend: str
    version: str

    @property
    def minor(self) -> str:
        return versions.minor(self.version) if versions.is_version(self.version) else self.version

    @property
    def order(self) -> tuple[bool, str, versions.Version, str]:
        numbers = versions.parse(self.version) if versions.is_version(self.version) else ()
        return self.backend != BACKENDS[0], self.backend, numbers, self.version

    def __str__(self) -> str:
        return f"{self.version} {self.backend}"


def name_columns(columns: Sequence[Column]) -> str:
    """Each column, or for many their number and the two ends."""
    if len(columns) <= 4:
        return ", ".join(map(str, columns))
    return f"{len(columns)} versions from {columns[0]} to {columns[-1]}"


class Row(NamedTuple):
    subject: str
    scenario: str
    build: str  # empty for the build that comes with the cluster, so that one row spans every version
    role: str

    def __str__(self) -> str:
        return " ".join(filter(None, (self.scenario, self.build, self.role and f"({self.role})")))


class CaseKey(NamedTuple):
    row: Row
    column: Column

    @property
    def across_patches(self) -> "CaseKey":
        """What stays the same when a pin moves on to the next patch release."""
        row, minor = self.row, self.column.minor
        if row.subject == "kubectl" and versions.is_version(row.build) and versions.minor(row.build) == minor:
            row = row._replace(build="")
        return CaseKey(row, Column(self.column.backend, minor))


def key_of(result: Result) -> CaseKey:
    version = result.kubernetes.removeprefix("v")
    # A plan cannot know a suffix such as +k3s1. On a cluster of the user's, the suffix tells vendors apart.
    keeps_suffix = result.backend in BACKENDS and backend_class(result.backend).keeps_version_suffix
    if not keeps_suffix and versions.is_version(version):
        version = versions.plain(version)
    build = "" if result.build in _builds_of_cluster(result.subject, version) else result.build
    return CaseKey(Row(result.subject, result.scenario, build, result.role), Column(result.backend, version))


@cache
def _builds_of_cluster(subject: str, version: str) -> tuple[str, ...]:
    if subject not in ("kubernetes", "kubectl"):
        return ()
    if not versions.is_version(version):
        return ("cluster",)
    return "cluster", packages.kubectl_version(version) if subject == "kubectl" else versions.plain(version)
