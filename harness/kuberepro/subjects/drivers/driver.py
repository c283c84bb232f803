"""The interface of a driver. A plan asks it what the build will do, and an attempt starts and stops it."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from kuberepro.backends.cluster import Backend, ClusterSpec
from kuberepro.base.errors import Inconclusive
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.results.record import Evidence
from kuberepro.scenario import manifests
from kuberepro.scenario.ability import Ability
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects.sources import choice


class Driver(ABC):
    """One build of a scenario's subject. Each attempt has a driver of its own."""

    evidence: ClassVar[Evidence] = "real"
    needs_kubelet: ClassVar[bool] = False
    abilities: ClassVar[frozenset[Ability]] = frozenset()
    is_supervised: ClassVar[bool] = False  # it runs beside the steps, and `health` is asked until the verdict

    def __init__(self, scenario: Scenario, build: Build) -> None:
        self.scenario = scenario
        self.subject = scenario.subject
        self.build = build

    @property
    def acts_everywhere(self) -> bool:
        """Whether it is a controller of ours to start that may watch every namespace."""
        return False

    @property
    def takes_turns(self) -> bool:
        """Whether two attempts with it must not overlap on one cluster."""
        return self.acts_everywhere

    @property
    def shared_crds(self) -> tuple[Object, ...]:
        """The CRDs that are created once for each cluster."""
        return ()

    def objects(self) -> list[Object]:
        """What each attempt creates before the steps."""
        return []

    def preview(self) -> list[str]:
        """What it would create, in words."""
        return list(map(manifests.title_of, [*self.shared_crds, *self.objects()]))

    def check_runnable(self) -> None:  # noqa: B027
        """Raises BadInput if the build would not really run."""

    @property
    def may_serve_webhooks(self) -> bool:
        return False

    def refuses(self) -> str | None:
        """Why the scenario cannot be run with this build."""
        for ability in Ability:
            if ability in self.scenario.subject_needs and ability not in self.abilities:
                return f"needs to {ability.value}, which cannot be done with the build {self.build.label}"
        return None

    def waits_for_pull(self, store: Store) -> bool:
        """Whether it needs an image that is not in the cache, and that the user has not asked for."""
        sources = (
            (choice.source_of(self.subject, each), each) for each in (self.build, *self.scenario.other_builds.values())
        )
        return any(source.waits_for_pull(store, build) for source, build in sources if source)

    def check_ahead(self, store: Store, kubernetes: str | None) -> None:  # noqa: B027
        """Builds or renders what could turn out to be bad input, so that it is refused before any cluster starts."""

    def prefetch(self, store: Store) -> None:
        """Downloads what `start` will need."""
        if source := choice.source_of(self.subject, self.build):
            source.fetch(store, self.build)

    def files(self, backend: Backend, spec: ClusterSpec) -> list[Path]:
        """The files that the build consists of, if they are on this machine."""
        source = choice.source_of(self.subject, self.build)
        return source.files(backend.store, self.build) if source else []

    @abstractmethod
    def start(self, sandbox: Sandbox, store: Store) -> None:
        """Returns when the steps can begin."""

    def health(self) -> Inconclusive | None:
        """Why it is no longer running as it should. It is asked all the time, so it must be cheap."""
        return None

    def keep(self, sandbox: Sandbox) -> list[str]:
        """Leaves it running for as long as the cluster is kept, if that can be done. Gives hints for the user."""
        return []

    def stop(self) -> None:  # noqa: B027
        """Ends what `start` has started, also if that failed half way."""
