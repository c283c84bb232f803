"""The `local` backend: a real control plane, and real nodes for those who ask, with no container engine and no root."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any

from kuberepro.backends import local_releases, warm
from kuberepro.backends.cluster import WITHOUT_CGROUPS, Backend, Cluster, ClusterSpec, check_version
from kuberepro.backends.control_plane import ControlPlane
from kuberepro.backends.local_cluster import ClusterWithNodes, LocalCluster
from kuberepro.backends.local_releases import Release
from kuberepro.base import processes, versions
from kuberepro.base.errors import BadInput, Skip
from kuberepro.downloads import packages
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import ALL_PROGRAMS, PROGRAMS
from kuberepro.node import cgroups, host, nodes
from kuberepro.node.network import Network
from kuberepro.node.nodes import Nodes

_MOST_NODES = 9
_RESOURCE_FLAG = re.compile("cgroup|evict|reserved|allocatable|cpu|memory|pids|topology")


class Local(Backend):
    name = "local"
    capabilities = ClusterWithNodes.capabilities | {Capability.START_CLUSTERS, Capability.CONFIGURE}
    own_options = ("upstream", "allow_privileged")
    # Each takes about 600 MB. Cases mostly wait, so more clusters than cores keep the cores busy.
    width = max(1, min(3 + (os.cpu_count() or 1), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 31, 8))
    _has_borrowed = False

    def gives_kubelet(self, wanted: bool) -> bool:
        return wanted or self.options.pods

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

    def lacks_for_pods(self) -> str | None:
        return host.lacks()

    def version_of(self, build: str | None) -> str:
        return local_releases.own(Path(build)).version if build and build.startswith("/") else super().version_of(build)

    def refuses(self, spec: ClusterSpec) -> str | None:
        if spec.build and not spec.build.startswith("/"):
            return "a node image needs --backend kind; on local, give a folder of binaries"
        if spec.build and not spec.kubelet and PROGRAMS[0] not in local_releases.own(Path(spec.build)).programs:
            return "the build has only a node's programs, and this scenario does not say `requires: {pods: true}`"
        return (self._refuses_nodes(spec) if spec.kubelet else None) or super().refuses(spec)

    def _refuses_nodes(self, spec: ClusterSpec) -> str | None:
        if lacking := host.lacks() or host.refuses(spec.version or self.version_of(spec.build)):
            return f"to run pods, this machine needs {lacking}. Or use --backend kind"
        if spec.nodes > _MOST_NODES:
            return f"needs {spec.nodes} nodes that run pods, and local gives at most {_MOST_NODES}"
        flag = next(filter(_RESOURCE_FLAG.search, spec.flags_of("kubelet")), None)
        return f"it sets the kubelet's --{flag}, {WITHOUT_CGROUPS}" if flag and not cgroups.are_available() else None

    def binaries_of(self, spec: ClusterSpec) -> list[Path]:
        return list(self._release(spec.version, spec.build, _programs_of(spec)).programs.values())

    def prefetch(self, spec: ClusterSpec) -> None:
        names = _programs_of(spec)
        with ThreadPoolExecutor(2) as beside:
            jobs: list[Future[Any]] = [beside.submit(copy_context().run, self._etcd, spec.build)]
            if spec.kubelet:
                jobs.append(beside.submit(copy_context().run, nodes.tools, self.store))
            version = self.version_of(spec.build) if spec.build else spec.version
            assert version
            if spec.build:
                local_releases.download(self.store, *self._rest_of(local_releases.own(Path(spec.build)), names))
            else:
                local_releases.download(self.store, version, names)
            if spec.start:
                with suppress(Skip):
                    local_releases.download(self.store, self._first_version(spec.start, version), names)
        for job in jobs:
            job.result()

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        with ExitStack() as stack:
            yield self._warm(stack, spec) or self.launch(stack, spec)

    def _warm(self, stack: ExitStack, spec: ClusterSpec) -> Cluster | None:
        """A warm cluster, if one fits. A cluster that may have to be kept after the run starts as a warm one."""
        if spec.version and spec.manual:
            return warm.manual(stack, spec.version, pods=spec.kubelet)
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
        if spec.kubelet and (reason := self._refuses_nodes(spec)):
            raise BadInput(reason)
        names, etcd = _programs_of(spec), self._etcd(spec.build)
        tested = first = self._release(spec.version, spec.build, names)
        if spec.start:
            first = self._release(self._first_version(spec.start, tested.version), None, names)
        network = Network(stack) if spec.kubelet else None
        plane = ControlPlane(stack, etcd, spec, network)
        cluster = LocalCluster(
            api=plane.api,
            version=f"v{tested.version}",
            access=plane.access,
            kubelet=spec.kubelet,
            short_lived=True,
            digests=tested.digests,
            scaffolding=tested.borrowed,
            custom_controllers=spec.custom_controllers,
            audit=plane.audit,
            folder=plane.folder,
            plane=plane,
            tested=set(local_releases.own(Path(spec.build)).programs if spec.build else names) & set(names),
            find_release=lambda wanted: self._release(self.resolve(wanted), None, names) if wanted else tested,
        )
        if network:
            cluster = self._run_with_nodes(stack, cluster, spec, network, first)
        else:
            plane.run(first)
        if not spec.start and not any(PROGRAMS[0] in note for note in tested.borrowed):
            cluster.version = plane.version
        check_version(cluster, spec.version)
        return cluster

    def _run_with_nodes(
        self, stack: ExitStack, base: LocalCluster, spec: ClusterSpec, network: Network, release: Release
    ) -> ClusterWithNodes:
        allows_privileged = self.options.allow_privileged or not host.is_root()
        group = Nodes(stack, network, self.store, max(spec.nodes, 1), allows_privileged=allows_privileged)
        cluster, plane = ClusterWithNodes(**vars(base), nodes=group, spec=spec, store=self.store), base.plane
        cluster.enforces_limits = network.cgroups.are_delegated

        def start_nodes() -> None:
            group.join(plane.authority, plane.port, plane.folder / "kubeconfig")
            cluster.start_node_programs(release)

        plane.run(release, when_serving=start_nodes)
        group.wait_until_ready(plane.api, cluster.check_alive)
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

    def _release(self, version: str | None, folder: str | None, names: Sequence[str]) -> Release:
        if not folder:
            assert version
            return local_releases.published(self.store, version, names)
        build = local_releases.own(Path(folder))
        used = {name: file for name, file in build.programs.items() if name in names}
        build = replace(build, programs=used, digests={name: build.digests[name] for name in used})
        return local_releases.completed(build, local_releases.published(self.store, *self._rest_of(build, names)))

    def _rest_of(self, build: Release, names: Sequence[str]) -> tuple[str, list[str]]:
        """The programs that the user's build lacks, and the version to take them from, which is of its minor."""
        missing = [name for name in names if name not in build.programs]
        is_pinned = build.version in packages.pinned("kubernetes-node")
        return build.version if is_pinned or not missing else self.resolve(versions.minor(build.version)), missing


def _programs_of(spec: ClusterSpec) -> Sequence[str]:
    return ALL_PROGRAMS if spec.kubelet else PROGRAMS


def _upstream_patches() -> list[str]:
    """One patch release of each minor, oldest first. They are kind's, so that one row adds a minor to both backends."""
    return list(packages.pins("kind")["images"])
