"""A running cluster of the `local` backend, without nodes and with them."""

import signal
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from kuberepro.backends import images
from kuberepro.backends.cluster import STOP_GRACE_SECONDS, TESTED, WITHOUT_CGROUPS, Cluster, ClusterSpec
from kuberepro.backends.control_plane import ControlPlane
from kuberepro.backends.local_releases import Release
from kuberepro.base.errors import Outage, Skip
from kuberepro.base.watchdog import scratch
from kuberepro.downloads import images as registries
from kuberepro.downloads.image_cache import NotCached
from kuberepro.downloads.store import Store
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import COMPONENTS, NODE_PROGRAMS
from kuberepro.node import local_images
from kuberepro.node.admission import Notes
from kuberepro.node.nodes import Nodes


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
    tested: set[str]  # the programs of the build under test
    _replaced: set[str] = field(default_factory=set)  # those that a step has started at another version

    @property
    def running_version(self) -> str:
        return self.plane.version

    def logs(self) -> dict[str, list[Callable[[], str]]]:
        return {name: [partial(self.plane.log, name)] for name in COMPONENTS}

    def faults(self) -> list[str]:
        return self.plane.faults()

    def upgrade(self, version: str | None) -> None:
        self.plane.run(self.find_release(version))
        self._replaced = set(self.tested) if version else set()

    def runs_tested_build(self) -> bool:
        return bool(self.tested - self._replaced)

    def restart_controllers(self) -> None:
        self.plane.restart_controllers()

    def stop_component(self, name: str, signal: int) -> None:
        self.plane.stop(name, signal)

    def start_component(self, name: str, version: str | None = None) -> None:
        self.plane.start(name, self._release_for(name, version))

    def _release_for(self, name: str, version: str | None) -> Release | None:
        if version:
            self._replaced = self._replaced - {name} if version == TESTED else self._replaced | {name}
        return self.find_release(None if version == TESTED else version) if version else None

    def metrics(self, name: str) -> str:
        return super().metrics(name) if name == "kube-apiserver" else self.plane.metrics(name)


@dataclass(kw_only=True)
class ClusterWithNodes(LocalCluster):
    """Whatever concerns the kubelet or kube-proxy is done on every node."""

    capabilities = LocalCluster.capabilities | {Capability.CONTROL_NODES, Capability.LOAD_IMAGES}

    nodes: Nodes
    spec: ClusterSpec
    store: Store
    _releases: dict[str, Release] = field(default_factory=dict)  # from which each program last ran

    def logs(self) -> dict[str, list[Callable[[], str]]]:
        return super().logs() | {name: [partial(node.log, name) for node in self.nodes.all] for name in NODE_PROGRAMS}

    def faults(self) -> list[str]:
        return super().faults() + self.nodes.faults()

    def start_node_programs(self, release: Release) -> None:
        self._start_on_nodes("kubelet", release)
        self.nodes.wait_until_registered(self.api, self.check_alive)  # kube-proxy would back off for a second
        self._start_on_nodes("kube-proxy", release)

    def _start_on_nodes(self, name: str, release: Release | None) -> None:
        release = self._releases[name] = release or self._releases[name]
        for node in self.nodes.all:
            node.start(name, release.programs[name], release.version, self.spec.flags_of(name))

    def upgrade(self, version: str | None) -> None:
        """The nodes follow the control plane, and their pods go on running."""
        super().upgrade(version)
        for node in self.nodes.all:
            for name in NODE_PROGRAMS:
                if name in node.programs:
                    node.stop(name, signal.SIGTERM, STOP_GRACE_SECONDS)
                node.forget_log(name)
        self.start_node_programs(self.find_release(version))
        self.stopped -= set(NODE_PROGRAMS)
        for name in NODE_PROGRAMS:
            self.wait_for_node_program(name, self.check_alive)

    def stop_component(self, name: str, signal: int) -> None:
        if name in NODE_PROGRAMS:
            for node in self.nodes.all:
                node.stop(name, signal, STOP_GRACE_SECONDS)
        else:
            super().stop_component(name, signal)

    def start_component(self, name: str, version: str | None = None) -> None:
        if name in NODE_PROGRAMS:
            self._start_on_nodes(name, self._release_for(name, version))
        else:
            super().start_component(name, version)

    def wait_for_node_program(self, name: str, check_alive: Callable[[], None]) -> None:
        self.nodes.wait_for_program(name, check_alive)

    def metrics(self, name: str) -> str:
        if name == "kube-proxy":
            return "".join(node.proxy_metrics() for node in self.nodes.all)
        if name == "kubelet":
            return "".join(self.api.text(f"/api/v1/nodes/{node.name}/proxy/metrics") for node in self.nodes.all)
        return super().metrics(name)

    def expose(self, port: int) -> None:
        self.nodes.network.expose(port)

    def _notes(self, is_own: Callable[[str], bool]) -> list[Notes]:
        return [notes for namespace, notes in self.nodes.admission.notes.copy().items() if is_own(namespace)]

    def check_pods(self, is_own: Callable[[str], bool]) -> None:
        unavailable = self.nodes.registry.unavailable
        for notes in self._notes(is_own):
            if notes.privileged:
                raise Skip(notes.privileged)
            if notes.needs_cgroups:
                raise Skip(f"{notes.needs_cgroups}, {WITHOUT_CGROUPS}")
            for image in sorted(notes.images) if unavailable else ():
                error = unavailable.get(image) or unavailable.get(registries.repository_of(image))
                if isinstance(error, NotCached):
                    hint = "; only `busybox` with no tag is always there" if "/busybox:" in image else ""
                    raise Skip(f"a pod waits for the image {image}, which is downloaded only with --pull{hint}")
                if error:
                    raise Outage(str(error))

    def describe_pods(self, is_own: Callable[[str], bool]) -> tuple[list[str], dict[str, str]]:
        used = {image for notes in self._notes(is_own) for image in notes.images}
        scaffolding = ["the image busybox, made from this machine's busybox"] if local_images.BUSYBOX in used else []
        return scaffolding, {
            image: digest for image, digest in self.nodes.registry.digests.copy().items() if image in used
        }

    def load_image(self, image: str) -> tuple[str, set[str]]:
        with scratch() as folder:
            archive = Path(image)
            if not archive.is_absolute():
                archive = folder / "image.tar"
                registries.pull(self.store, image, archive)
            name, identity = images.contents(archive)
            identities = set()
            for node in self.nodes.all:
                identities |= images.load(node.runtime.ctr, partial(node.runtime.import_archive, archive), identity)
        return name, identities
