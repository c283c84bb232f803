"""The interface between backends and everything above them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Inconclusive, Outage
from kuberepro.downloads.store import Store
from kuberepro.kube.api import Api
from kuberepro.kube.audit import Audit
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.components import NODE_PROGRAMS, PROGRAMS
from kuberepro.options import Options

TESTED = "tested"  # in place of a version: the case's own build
# An API server that is asked to stop waits a minute for its watches to end, so a component is killed after this.
STOP_GRACE_SECONDS = 3

WITHOUT_CGROUPS = (
    "and this node would ignore limits and misreport usage, as it has no cgroups of its own. "
    "Use a login session with systemd and cgroup v2, or --backend kind"
)

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ClusterSpec:
    """Cases with equal specs may share a cluster."""

    version: str | None  # None takes whatever the backend has
    build: str | None = None  # the user's own Kubernetes: a folder of binaries, or a node image
    start: str | None = None  # the version to start at, if a step will upgrade it
    feature_gates: Pairs = ()
    flags: tuple[tuple[str, Pairs], ...] = ()  # by component
    kubelet: bool = False  # pods really run
    nodes: int = 0  # real ones
    exclusive: bool = False
    needs: frozenset[Capability] = frozenset()  # for the case's steps and checks
    routes_services: bool = False  # where it can, it lets a process on this machine stand behind a Service
    fresh: bool = False  # not a warm one
    manual: bool = False  # the one that `up` keeps for people, if there is one
    owner: str = ""  # keeps otherwise equal specs apart

    @property
    def custom_controllers(self) -> bool:
        """Whether its flags may turn off a controller or the default scheduler, so that we cannot wait for them."""
        names = {name for component, flags in self.flags if component in PROGRAMS for name, _ in flags}
        return not names.isdisjoint(("controllers", "enable-garbage-collector", "config", "scheduler-name"))

    def flags_of(self, component: str) -> dict[str, str]:
        """The scenario's flags and feature gates, without dashes."""
        gates = {"feature-gates": ",".join(f"{name}={value}" for name, value in self.feature_gates)}
        return (gates if self.feature_gates else {}) | dict(dict(self.flags).get(component, ()))


@dataclass(kw_only=True)
class Cluster:
    """A running cluster. A backend overrides the methods that go with the capabilities that it declares."""

    capabilities: ClassVar[frozenset[Capability]] = frozenset()

    api: Api
    version: str  # the one under test, as the server reports it
    # The `cluster` and `user` of a kubeconfig, on a cluster that we started. None means that it is someone else's.
    access: dict[str, Any] | None
    kubelet: bool
    enforces_limits: bool = True  # false if its nodes have no cgroups of their own
    short_lived: bool = False  # thrown away when its cases end, so not worth tidying
    kubeconfig: str | None = None  # a file that outlasts this run, if there is one
    kept: bool = False  # a case left its namespace for the user to look at
    warm: bool = False  # borrowed from `kuberepro up`
    used: bool = False  # a warm one on which earlier runs have been
    reusable: bool = False  # set when a run ends, if it has left nothing that could affect the next
    altered: str | None = None  # for one that cannot be replaced: a change that we cannot take back
    folder: Path | None = None  # of a control plane on this machine; it lasts as long as the cluster
    stopped: set[str] = field(default_factory=set)  # the components that a step has stopped
    custom_controllers: bool = False
    audit: Audit | None = None
    openshift: str | None = None
    digests: dict[str, str] = field(default_factory=dict)
    scaffolding: list[str] = field(default_factory=list)  # what we have put in place of parts of the user's build

    @property
    def ours(self) -> bool:
        return self.access is not None

    @property
    def disposable(self) -> bool:
        """Whether it is replaced, and not tidied, after a case has changed it."""
        return self.short_lived or self.warm

    @property
    def running_version(self) -> str:
        """The server's version now, which differs from `version` before an upgrade."""
        return self.version

    def logs(self) -> dict[str, list[Callable[[], str]]]:
        """For each component whose log can be read, a function for each of its instances."""
        return {}

    def faults(self) -> list[str]:
        """Why processes that we supervise are not running."""
        return []

    def check_alive(self) -> None:
        if faults := self.faults():
            raise Outage(faults[0])

    def runs_tested_build(self) -> bool:
        """False if steps have put other versions in the place of all the programs under test."""
        return True

    def restarts(self) -> int:
        """How often something else, such as a kubelet, has restarted the control plane's components."""
        return 0

    def upgrade(self, version: str | None) -> None:
        """Restarts the control plane at a version, or with None at the one under test. Takes UPGRADE."""
        raise NotImplementedError

    def restart_controllers(self) -> None:
        """Replaces the controller manager, and does not wait until it is ready. Takes RESTART_CONTROLLERS."""
        raise NotImplementedError

    def stop_component(self, name: str, signal: int) -> None:
        """Returns once it has ended. Takes STOP_COMPONENTS."""
        raise NotImplementedError

    def start_component(self, name: str, version: str | None = None) -> None:
        """Starts one that was stopped, and does not wait for it. A version, or `tested`, takes MIX_VERSIONS."""
        raise NotImplementedError

    def metrics(self, name: str) -> str:
        """A component's metrics. Any but the API server's take COMPONENT_METRICS, or on a node CONTROL_NODES."""
        return self.api.text("/metrics")

    def wait_for_node_program(self, name: str, check_alive: Callable[[], None]) -> None:
        """Waits until the kubelet or kube-proxy is at work on every node. Takes CONTROL_NODES."""
        raise NotImplementedError

    def expose(self, port: int) -> None:
        """Lets the API server reach a port on this machine's loopback, if it has REACH_LOOPBACK."""

    def check_pods(self, is_own: Callable[[str], bool]) -> None:
        """Raises Skip or Inconclusive if its nodes cannot truly run the pods in the namespaces that pass the test."""

    def describe_pods(self, is_own: Callable[[str], bool]) -> tuple[list[str], dict[str, str]]:
        """The scaffolding that those pods have had, and the digests of their images."""
        return [], {}

    def load_image(self, image: str) -> tuple[str, set[str]]:
        """Loads an image or an archive. Gives its name, and the IDs by which pods may call it. Takes LOAD_IMAGES."""
        raise NotImplementedError


class Backend(ABC):
    """A source of clusters."""

    name: ClassVar[str]
    capabilities: ClassVar[frozenset[Capability]] = frozenset()
    own_options: ClassVar[tuple[str, ...]] = ()  # those that it takes of options.BACKEND_OPTIONS
    keeps_version_suffix: ClassVar[bool] = False  # in reports, where it tells vendors apart
    width: int = 1  # how many of its clusters may run at once

    def __init__(self, options: Options, store: Store) -> None:
        self.options = options
        self.store = store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:  # noqa: B027
        """Ends what it kept between clusters."""

    @property
    def starts_clusters(self) -> bool:
        """If it does not, all cases take turns on one cluster."""
        return Capability.START_CLUSTERS in self.capabilities

    def gives_kubelet(self, wanted: bool) -> bool:
        """Whether pods run on the cluster of a case that does, or does not, ask for that."""
        return True

    def plain_spec(self, version: str | None) -> ClusterSpec:
        """For a cluster that no scenario has asked for."""
        return ClusterSpec(version, kubelet=self.gives_kubelet(False))

    @abstractmethod
    def pinned(self) -> list[str]:
        """The Kubernetes versions that it can start, oldest first. Empty if the version is not ours to choose."""

    @abstractmethod
    def start(self, spec: ClusterSpec) -> AbstractContextManager[Cluster]:
        """A ready cluster."""

    @abstractmethod
    def lacks(self) -> list[str]:
        """What this machine is missing to run it."""

    def lacks_for_pods(self) -> str | None:
        """What else it is missing to run pods."""
        return None

    def resolve(self, wanted: str) -> str:
        """The version to start for `1.29` or `1.29.4`."""
        pinned = self.pinned()
        version = versions.newest_matching(wanted, pinned) if pinned else versions.plain(wanted)
        if not version:
            raise BadInput(
                f"{self.name} has no Kubernetes {wanted}. It has {', '.join(pinned)}. For another, give its --image"
            )
        return version

    def default_version(self) -> str | None:
        return next(reversed(self.pinned()), None)

    def version_of(self, build: str | None) -> str:
        """The version of a cluster that is not known until it starts, as far as it can be told now."""
        tag = (build or self.options.image or "").partition("@")[0].rpartition(":")[2]
        return tag if versions.is_version(tag) else "999.0"

    def refuses(self, spec: ClusterSpec) -> str | None:
        """Why it cannot make such a cluster."""
        needs = set(spec.needs)
        if spec.feature_gates or spec.flags:
            needs.add(Capability.CONFIGURE)
        if any(component in NODE_PROGRAMS for component, _ in spec.flags):
            needs.add(Capability.CONTROL_NODES)
        for capability in Capability:
            if capability in needs and capability not in self.capabilities:
                return f"needs to {capability.value}, which the {self.name} backend cannot do"
        return None

    def has_installed(self, crds: list[str]) -> bool:
        """Whether its cluster already serves these APIs, named as CRDs are."""
        return False

    def binaries_of(self, spec: ClusterSpec) -> list[Path]:
        """The files of Kubernetes that such a cluster would run, if they are on this machine."""
        return []

    def prefetch(self, spec: ClusterSpec) -> None:  # noqa: B027
        """Downloads what `start` will need."""


def check_version(cluster: Cluster, wanted: str | None) -> None:
    if wanted and not versions.within(cluster.version, wanted):
        raise Inconclusive(f"Kubernetes {wanted} was asked for, but the server is {cluster.version}")
