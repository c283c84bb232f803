"""The `local` backend: a real control plane with no container engine, no root and no kubelet."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from kuberepro.backends import warm
from kuberepro.backends.cluster import TESTED, Backend, Cluster, ClusterSpec, check_version
from kuberepro.backends.control_plane import ControlPlane
from kuberepro.base import processes, versions
from kuberepro.base.errors import BadInput, Skip
from kuberepro.base.files import digest
from kuberepro.downloads import packages
from kuberepro.downloads.store import CacheEntry
from kuberepro.kube.api import Response
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import COMPONENTS, PROGRAMS


class Release(NamedTuple):
    """The binaries of one Kubernetes."""

    folder: Path
    version: str
    digests: dict[str, str]


@dataclass(kw_only=True)
class LocalCluster(Cluster):
    """A control plane whose processes are our children."""

    capabilities = frozenset(
        {
            Capability.UPGRADE,
            Capability.RESTART_CONTROLLERS,
            Capability.STOP_COMPONENTS,
            Capability.MIX_VERSIONS,
            Capability.COMPONENT_METRICS,
            Capability.REACH_LOOPBACK,
        }
    )

    plane: ControlPlane
    find_release: Callable[[str | None], Release]  # by version; None is the one under test

    @property
    def running_version(self) -> str:
        return self.plane.version

    def logs(self) -> dict[str, Callable[[], str]]:
        return {name: partial(self.plane.log, name) for name in COMPONENTS}

    def faults(self) -> list[str]:
        return self.plane.faults()

    def upgrade(self, version: str | None) -> None:
        release = self.find_release(version)
        self.plane.run(release.folder, release.version)

    def restart_controllers(self) -> None:
        self.plane.restart_controllers()

    def stop_component(self, name: str, signal: int) -> None:
        self.plane.stop(name, signal)

    def start_component(self, name: str, version: str | None = None) -> None:
        if not version:
            self.plane.start(name)
            return
        release = self.find_release(None if version == TESTED else version)
        self.plane.start(name, (release.folder, release.version))

    def metrics(self, name: str) -> Response:
        return super().metrics(name) if name == "kube-apiserver" else self.plane.metrics(name)


class Local(Backend):
    name = "local"
    capabilities = LocalCluster.capabilities | {Capability.START_CLUSTERS, Capability.CONFIGURE}
    own_options = ("upstream",)
    # Each takes about 600 MB. Cases mostly wait, so more clusters than cores keep the cores busy.
    width = max(1, min(3 + (os.cpu_count() or 1), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 31, 8))
    _has_borrowed = False

    def gives_kubelet(self, wanted: bool) -> bool:
        return False

    def pinned(self) -> list[str]:
        return list(packages.pinned("kubernetes-server"))

    def default_version(self) -> str | None:
        return next(reversed(warm.running()), None) or super().default_version() or _upstream_patches()[-1]

    def resolve(self, wanted: str) -> str:
        """A pinned version if one matches, and otherwise a patch release that comes from upstream."""
        if pinned := versions.newest_matching(wanted, self.pinned()):
            return pinned
        if len(versions.parse(wanted)) == 3:
            return versions.plain(wanted)
        if patch := versions.newest_matching(wanted, _upstream_patches()):
            return patch
        minors = dict.fromkeys(map(versions.minor, sorted([*self.pinned(), *_upstream_patches()], key=versions.parse)))
        raise BadInput(
            f"local has no Kubernetes {wanted}. It has {', '.join(minors)}. "
            f"For another, name its patch release, such as {versions.plain(wanted)}.0"
        )

    def lacks(self) -> list[str]:
        if packages.SYSTEM != "linux":
            return ["Linux: Kubernetes publishes its servers for no other system"]
        if not packages.pinned("etcd") and not processes.on_path("etcd"):
            return [f"etcd on PATH: conda-forge has none for {packages.PLATFORM}"]
        return []

    def version_of(self, build: str | None) -> str:
        return _own_binaries(Path(build)).version if build and build.startswith("/") else super().version_of(build)

    def refuses(self, spec: ClusterSpec) -> str | None:
        if spec.build and not spec.build.startswith("/"):
            return "a node image needs --backend kind; on local, give a folder of binaries"
        if spec.build:
            _own_binaries(Path(spec.build))
        return super().refuses(spec)

    def binaries_of(self, spec: ClusterSpec) -> list[Path]:
        folder = self._binaries(spec.version, spec.build).folder
        return [folder / name for name in PROGRAMS]

    def prefetch(self, spec: ClusterSpec) -> None:
        with ThreadPoolExecutor(1) as beside:
            etcd = beside.submit(copy_context().run, self._etcd, spec.build)
            version = _own_binaries(Path(spec.build)).version if spec.build else spec.version
            assert version
            if not spec.build:
                self._release(version)
            if spec.start:
                with suppress(Skip):
                    self._release(self._first_version(spec.start, version))
        etcd.result()

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        with ExitStack() as stack:
            yield self._warm(stack, spec) or self.launch(stack, spec)

    def _warm(self, stack: ExitStack, spec: ClusterSpec) -> Cluster | None:
        """A warm cluster, if one fits. A cluster that may have to be kept after the run starts as a warm one."""
        if spec.version and spec.manual:
            return warm.manual(stack, spec.version)
        if not spec.version or replace(spec, owner="", routes_services=False) != ClusterSpec(spec.version):
            return None
        if not self._has_borrowed:
            self._has_borrowed = True
            warm.drop_kept(spec.version)
        found = None if spec.routes_services else warm.borrow(stack, spec.version, unused=bool(spec.owner))
        if not found and self.options.keep_on_failure:
            return warm.start_for_one_run(stack, spec.version, routes_services=spec.routes_services)
        return found

    def launch(self, stack: ExitStack, spec: ClusterSpec) -> LocalCluster:
        """Starts a new cluster, which stops with the stack."""
        tested = first = self._binaries(spec.version, spec.build)
        if spec.start:
            first = self._binaries(self._first_version(spec.start, tested.version), None)
        plane = ControlPlane(stack, self._etcd(spec.build), spec)
        plane.run(first.folder, first.version)
        cluster = LocalCluster(
            api=plane.api,
            version=f"v{tested.version}" if spec.start else plane.version,
            access=plane.access,
            kubelet=False,
            short_lived=True,
            digests=tested.digests,
            custom_controllers=spec.custom_controllers,
            audit=plane.audit,
            folder=plane.folder,
            plane=plane,
            find_release=lambda wanted: self._binaries(self.resolve(wanted), None) if wanted else tested,
        )
        check_version(cluster, spec.version)
        return cluster

    def _first_version(self, start: str, tested: str) -> str:
        major, minor = versions.parse(tested)[:2]
        try:
            version = self.resolve(f"{major}.{minor - 1}" if start == "previous" else start)
        except BadInput as error:
            raise Skip(f"needs an upgrade from {start}: {error}") from error
        if versions.parse(version) > versions.parse(tested):
            raise Skip(f"needs an upgrade from {version}, which is newer than {tested}")
        return version

    def _etcd(self, folder: str | None) -> Path:
        if folder and (Path(folder) / "etcd").is_file():
            return Path(folder) / "etcd"
        if pinned := list(packages.pinned("etcd")):
            return packages.conda(self.store, "etcd", pinned[-1]).path / "bin" / "etcd"
        return processes.on_path("etcd") or Path("etcd")

    def _binaries(self, version: str | None, folder: str | None) -> Release:
        if folder:
            return _own_binaries(Path(folder))
        assert version
        entry = self._release(version)
        return Release(entry.path / "bin", version, {"kubernetes": f"sha256:{entry.sha256}"})

    def _release(self, version: str) -> CacheEntry:
        if version in self.pinned():
            return packages.conda(self.store, "kubernetes-server", version)
        return packages.upstream(self.store, version, PROGRAMS)


def _upstream_patches() -> list[str]:
    """One patch release of each minor, oldest first. They are kind's, so that one row adds a minor to both backends."""
    return list(packages.pins("kind")["images"])


@cache
def _own_binaries(folder: Path) -> Release:
    folder = folder if (folder / PROGRAMS[0]).exists() or not (folder / "bin").is_dir() else folder / "bin"
    if missing := [name for name in PROGRAMS if not os.access(folder / name, os.X_OK)]:
        raise BadInput(f"{folder} has no executable {', '.join(missing)}")
    version = processes.run(PROGRAMS[0], [folder / PROGRAMS[0], "--version"], 30).strip().rpartition(" ")[2]
    if not versions.is_version(version):
        raise BadInput(f"{folder / PROGRAMS[0]} --version printed no version")
    return Release(folder, versions.plain(version), {name: digest(folder / name) for name in PROGRAMS})
