"""Which download gives a version of a program: a pinned conda-forge package, else the index or an upstream release."""

import os
import platform
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from kuberepro.base import locations, versions
from kuberepro.base.errors import BadInput, Skip
from kuberepro.base.files import write_whole
from kuberepro.downloads.store import CacheEntry, Download, Store

SYSTEM = platform.system().lower()
ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
PLATFORM = {
    ("linux", "amd64"): "linux-64",
    ("linux", "arm64"): "linux-aarch64",
    ("darwin", "amd64"): "osx-64",
    ("darwin", "arm64"): "osx-arm64",
}.get((SYSTEM, ARCHITECTURE), f"{SYSTEM}-{ARCHITECTURE}")


@cache
def pins(name: str) -> Any:
    """One of our own files in clusters/, with every value as text."""
    return yaml.load((locations.CLUSTERS / f"{name}.yaml").read_bytes(), yaml.CBaseLoader)


def pinned(package: str) -> dict[str, Download]:
    table = (pins("local").get(PLATFORM, {}).get(package)) or pins("tools").get(PLATFORM, {}).get(package, {})
    return {
        version: Download(conda=f"{PLATFORM}/{package}-{version}-{build}", sha256=sha256)
        for version, (build, sha256) in table.items()
    }


def available(store: Store, package: str) -> dict[str, Download]:
    """The pinned versions and, unless offline, whatever else conda-forge has. Oldest first."""
    found = ({} if store.offline else store.index(package, PLATFORM)) | pinned(package)
    return {version: found[version] for version in sorted(filter(versions.is_version, found), key=versions.parse)}


def resolve(store: Store, package: str, wanted: str) -> tuple[str, Download]:
    """The full version that `wanted` stands for, and its package. Raises Skip if only this platform lacks it."""
    table = pinned(package)
    if not versions.newest_matching(wanted, list(table)):
        table = _remembered_index(store, package, wanted)
    version = versions.newest_matching(wanted, list(table))
    if not version and not store.offline and _is_built_elsewhere(package, wanted):
        raise Skip(f"conda-forge has no build of {package} {wanted} for {PLATFORM}")
    if not version:
        raise BadInput(f"conda-forge has no {package} {wanted} for {PLATFORM}; it has {', '.join(table) or 'none'}")
    return version, table[version]


def _is_built_elsewhere(package: str, wanted: str) -> bool:
    """Whether we pin the version for linux-64, which tells a missing build from a mistyped name or number."""
    return versions.newest_matching(wanted, _pinned_for_x86(package)) is not None


def _pinned_for_x86(package: str) -> list[str]:
    return list(pins("local")["linux-64"].get(package) or pins("tools")["linux-64"].get(package, {}))


def _remembered_index(store: Store, package: str, wanted: str) -> dict[str, Download]:
    """The index is asked only for a version that it has not given before, so that cached tools work offline."""
    memo = store.root.parent / "index" / f"{package}-{PLATFORM}.yaml"
    if memo.exists():
        table = {version: Download(**source) for version, source in yaml.safe_load(memo.read_bytes()).items()}
        if versions.newest_matching(wanted, list(table)):
            return table
    table = available(store, package)
    write_whole(memo, yaml.safe_dump({version: vars(source) for version, source in table.items()}))
    return table


def conda(store: Store, package: str, wanted: str) -> CacheEntry:
    """The package alone, in a prefix of its own. These are Go programs, and their stated dependencies only conflict."""
    version, source = resolve(store, package, wanted)
    return store.get(f"{package}-{version}", [source])


def newest(store: Store, package: str) -> CacheEntry:
    """A package that we use ourselves, at the newest version that is pinned."""
    return conda(store, package, max(_pinned_for_x86(package), key=versions.parse))


def helper(store: Store, package: str, program: str) -> Path:
    """A program from such a package, such as uv."""
    return newest(store, package).path / "bin" / program


def upstream(store: Store, version: str, programs: Sequence[str]) -> CacheEntry:
    """Programs of a Kubernetes release, checked against the checksums published beside them."""
    mirror = os.environ.get("KUBEREPRO_RELEASE_MIRROR") or pins("local")["upstream"]
    base = f"{mirror.rstrip('/')}/v{version}/bin/{SYSTEM}/{ARCHITECTURE}"
    sources = [
        Download(url=f"{base}/{each}", file=f"bin/{each}", checksum_url=f"{base}/{each}.sha256") for each in programs
    ]
    return store.get(f"upstream-{programs[0]}-{version}", sources)


def kubectl_version(server: str) -> str:
    """The kubectl that goes with a server: a pinned one of the same patch, else of the same minor, else upstream's."""
    clients = list(pinned("kubernetes-client"))
    exact = versions.plain(server)
    return exact if exact in clients else versions.newest_matching(versions.minor(server), clients) or exact


def kubectl(store: Store, version: str) -> CacheEntry:
    if version in pinned("kubernetes-client"):
        return conda(store, "kubernetes-client", version)
    if PLATFORM == "osx-arm64" and versions.within(version, "<1.21"):
        raise Skip(f"kubectl {version} has no build for Apple silicon; the first is 1.21")
    return upstream(store, version, ["kubectl"])
