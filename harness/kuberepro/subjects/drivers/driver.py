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
from kuberepro.scenario import inputs, manifests
from kuberepro.scenario.builds import Build
from kuberepro.scenario.scenario import Scenario
from kuberepro.subjects.sources import choice


class Driver(ABC):
    """One build of a scenario's subject. Each attempt has a driver of its own."""

    evidence: ClassVar[Evidence] = "real"
    needs_kubelet: ClassVar[bool] = False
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

    def prefetch(self, store: Store) -> None:
        """Downloads what `start` will need."""
        if source := choice.source_of(self.subject, self.build):
            source.fetch(store, self.build)

    def files(self, backend: Backend, spec: ClusterSpec) -> list[Path]:
        """The files that the build consists of, if they are on this machine."""
        source = choice.source_of(self.subject, self.build)
        return inputs.files_of_program(source.fetch(backend.store, self.build).path) if source else []

    @abstractmethod
    def start(self, sandbox: Sandbox, store: Store) -> None:
        """Returns when the steps can begin."""

    def health(self) -> Inconclusive | None:
        """Why it is no longer running as it should. It is asked all the time, so it must be cheap."""
        return None

    def stop(self) -> None:  # noqa: B027
        """Ends what `start` has started, also if that failed half way."""
