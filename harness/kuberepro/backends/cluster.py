"""The interface between backends and everything above them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Inconclusive, Outage
from kuberepro.downloads.store import Store
from kuberepro.kube.api import Api
from kuberepro.kube.audit import Audit
from kuberepro.options import Options

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ClusterSpec:
    """Cases with equal specs may share a cluster."""

    version: str | None  # None takes whatever the backend has
    build: str | None = None  # the user's own Kubernetes: a folder of binaries, or a node image
    start: str | None = None  # the version to start at, if a step will upgrade it
    feature_gates: Pairs = ()
    flags: tuple[tuple[str, Pairs], ...] = ()  # by component
    nodes: int = 0  # real ones
    exclusive: bool = False
    upgrades: bool = False
    fresh: bool = False  # not a warm one
    manual: bool = False  # the one that `up` keeps for people, if there is one
    owner: str = ""  # keeps otherwise equal specs apart

    @property
    def custom_controllers(self) -> bool:
        """Whether its flags may turn off a controller or the default scheduler, so that we cannot wait for them."""
        names = {name for _, flags in self.flags for name, _ in flags}
        return not names.isdisjoint(("controllers", "enable-garbage-collector", "config", "scheduler-name"))

    def flags_of(self, component: str) -> dict[str, str]:
        """The scenario's flags and feature gates, without dashes."""
        gates = {"feature-gates": ",".join(f"{name}={value}" for name, value in self.feature_gates)}
        return (gates if self.feature_gates else {}) | dict(dict(self.flags).get(component, ()))


@dataclass
class Cluster:
    api: Api
    version: str  # as the server reports it
    # The `cluster` and `user` of a kubeconfig, on a cluster that we started. None means that it is someone else's.
    access: dict[str, Any] | None
    kubelet: bool
    short_lived: bool = False  # thrown away when its cases end, so not worth tidying
    kubeconfig: str | None = None  # a file that outlasts this run, if there is one
    kept: bool = False  # a case left its namespace for the user to look at
    warm: bool = False  # borrowed from `kuberepro up`
    used: bool = False  # a warm one on which earlier runs have been
    reusable: bool = False  # set when a run ends, if it has left nothing that could affect the next
    altered: str | None = None  # for one that cannot be replaced: a change that we cannot take back
    custom_controllers: bool = False
    audit: Audit | None = None
    openshift: str | None = None
    digests: dict[str, str] = field(default_factory=dict)
    logs: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    faults: Callable[[], list[str]] = list  # why processes that we supervise are not running
    restarts: Callable[[], int] = int  # of control-plane components that something else supervises
    upgrade: Callable[[str | None], str] | None = None  # to a version, or to the one under test
    restart_controllers: Callable[[], None] | None = None
    # Takes an image or an archive, and gives its name and the IDs by which a pod's status may call it.
    load_image: Callable[[str], tuple[str, set[str]]] | None = None

    @property
    def ours(self) -> bool:
        return self.access is not None

    @property
    def disposable(self) -> bool:
        """Whether it is replaced, and not tidied, after a case has changed it."""
        return self.short_lived or self.warm

    def check_alive(self) -> None:
        if faults := self.faults():
            raise Outage(faults[0])


class Backend(ABC):
    name: ClassVar[str]
    starts_clusters: ClassVar[bool] = True  # as many as are asked for; otherwise all cases take turns on one
    width: int = 1  # how many of its clusters may run at once

    def __init__(self, options: Options, store: Store) -> None:
        self.options = options
        self.store = store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:  # noqa: B027
        """Ends what it kept between clusters."""

    @property
    def kubelet(self) -> bool:
        """Whether its clusters run pods."""
        return True

    @abstractmethod
    def pinned(self) -> list[str]:
        """The Kubernetes versions that it can start, oldest first. Empty if the version is not ours to choose."""

    @abstractmethod
    def start(self, spec: ClusterSpec) -> AbstractContextManager[Cluster]:
        """A ready cluster."""

    @abstractmethod
    def lacks(self) -> list[str]:
        """What this machine is missing to run it."""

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
        return "upgrades the control plane, which only the local backend can do" if spec.upgrades else None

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


def file_log(path: Path) -> Callable[[], str]:
    return lambda: path.read_text("utf-8", "replace")
