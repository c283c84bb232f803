"""Where the `local` backend's Kubernetes programs come from: conda-forge, upstream, or a folder of the user's."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kuberepro.base import processes, versions
from kuberepro.base.errors import BadInput
from kuberepro.base.files import digest
from kuberepro.downloads import packages
from kuberepro.downloads.store import CacheEntry, Store
from kuberepro.kube.components import ALL_PROGRAMS, NODE_PROGRAMS, PROGRAMS
from kuberepro.results.record import BORROWED

# The programs of each package, and the name of its checksum in a result.
_PACKAGES = {"kubernetes-server": (PROGRAMS, "kubernetes"), "kubernetes-node": (NODE_PROGRAMS, "kubernetes node")}


@dataclass(frozen=True)
class Release:
    """The programs of one Kubernetes, by name."""

    version: str
    programs: dict[str, Path]
    digests: dict[str, str]
    borrowed: list[str] = field(default_factory=list)  # tells which programs a build of the user's lacks


def download(store: Store, version: str, names: Sequence[str]) -> dict[str, CacheEntry]:
    """The packages that have these programs: conda-forge's if the version is pinned, and otherwise upstream's."""
    entries = {}
    for package, (programs, _) in _PACKAGES.items():
        if set(programs).isdisjoint(names):
            continue
        is_pinned = version in packages.pinned(package)
        entries[package] = (
            packages.conda(store, package, version) if is_pinned else packages.upstream(store, version, programs)
        )
    return entries


def published(store: Store, version: str, names: Sequence[str]) -> Release:
    programs: dict[str, Path] = {}
    digests = {}
    for package, entry in download(store, version, names).items():
        contents, label = _PACKAGES[package]
        programs |= {name: entry.path / "bin" / name for name in contents if name in names}
        digests[label] = f"sha256:{entry.sha256}"
    return Release(version, programs, digests)


@cache
def own(folder: Path) -> Release:
    """A folder has the whole control plane, or the kubelet, or kube-proxy, or several of those."""
    if not any((folder / name).exists() for name in ALL_PROGRAMS) and (folder / "bin").is_dir():
        folder /= "bin"
    names = [name for name in ALL_PROGRAMS if (folder / name).exists()]
    needed = names if names and set(names) <= set(NODE_PROGRAMS) else dict.fromkeys([*PROGRAMS, *names])
    if missing := [name for name in needed if not os.access(folder / name, os.X_OK)]:
        raise BadInput(f"{folder} has no executable {', '.join(missing)}")
    version = processes.run(names[0], [folder / names[0], "--version"], 30).strip().rpartition(" ")[2]
    if not versions.is_version(version):
        raise BadInput(f"{folder / names[0]} --version printed no version")
    programs = {name: folder / name for name in names}
    return Release(versions.plain(version), programs, {name: digest(file) for name, file in programs.items()})


def completed(build: Release, rest: Release) -> Release:
    """The user's build, with the programs that it lacks from a published release."""
    notes = [f"{', '.join(rest.programs)} of {rest.version}, {BORROWED}"] if rest.programs else []
    return Release(build.version, rest.programs | build.programs, rest.digests | build.digests, notes)
