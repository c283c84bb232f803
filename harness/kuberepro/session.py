"""What the three fronts share: a backend, a planner and a runner that stores its results."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import cached_property
from typing import Self

from kuberepro.backends.choice import choose
from kuberepro.base.scheduling import awaited
from kuberepro.options import Options
from kuberepro.reporting import allure_results
from kuberepro.reporting.terminal import Display
from kuberepro.results.record import Result
from kuberepro.results.store import RunFolder
from kuberepro.running.case import Case
from kuberepro.running.plan import Planner
from kuberepro.running.runner import Runner


class Session:
    """Nothing is started, and nothing is written, before the first `submit`."""

    def __init__(self, options: Options, display: Display, *, linger: bool = False) -> None:
        self.display = display
        self.backend = choose(options, display.notify, display.download)
        self.folder = RunFolder(options.reports)
        self.runner = Runner(self.backend, self.folder, notify=display.notify, on_result=self._finished, linger=linger)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runner.close()

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.backend)

    def submit(self, cases: Sequence[Case]) -> list[Future[Result]]:
        self.display.planned(len(cases))
        return self.runner.submit(cases)

    def run(self, cases: Sequence[Case]) -> list[Result]:
        """Raises BadInput, before any cluster starts, if a build cannot be made or its manifests do not render."""
        self.runner.check_ahead(cases)
        return list(map(awaited, self.submit(cases)))

    def _finished(self, result: Result) -> None:
        allure_results.write(result, self.folder.path / "allure-results")
        self.display.finished(result)
