"""The runner behind a pytest session. The selected cases are submitted ahead, and each item waits for its own."""

import os
import time
from collections.abc import Generator
from concurrent.futures import Future
from typing import Any

import pytest

from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.scheduling import awaited
from kuberepro.loading.loader import Loader
from kuberepro.options import Options, flags
from kuberepro.plugin import allure
from kuberepro.plugin.keys import CASE, RESULT
from kuberepro.reporting import text
from kuberepro.reporting.terminal import Display
from kuberepro.results.record import Result
from kuberepro.running.case import Case
from kuberepro.running.plan import distinct, one_subject
from kuberepro.session import Session

_FRONT = pytest.StashKey["Front"]()
_PROGRESS_SECONDS = 3  # between two lines about one download


class _PastCapture(Display):
    """Writes to the real terminal: messages come from threads, while some test's output is being captured."""

    def __init__(self, config: pytest.Config) -> None:
        super().__init__()
        capture = config.pluginmanager.get_plugin("capturemanager")
        self._stderr = os.dup(2) if not capture else _uncaptured_stderr(capture)
        self._last_told: dict[str, float] = {}

    def notify(self, message: str) -> None:
        os.write(self._stderr, f"{text.printable(message)}\n".encode())

    def download(self, name: str, size: int | None) -> None:
        """Plain lines, since pytest owns the terminal and tox may only have a pipe."""
        now = time.monotonic()
        if size is None:
            self._last_told.pop(name, None)
        elif name not in self._last_told:
            self._last_told[name] = now
            self.notify(f"downloading {name}")
        elif now - self._last_told[name] >= _PROGRESS_SECONDS:
            self._last_told[name] = now
            self.notify(f"downloading {name}: {size >> 20} MiB on disk")

    def finished(self, result: Result) -> None:
        """pytest shows that itself."""


def _uncaptured_stderr(capture: Any) -> int:
    with capture.global_and_fixture_disabled():
        return os.dup(2)


class Front:
    def __init__(self, config: pytest.Config) -> None:
        options = Options(**{name: getattr(config.option, f"kuberepro_{name}") for name in flags()})
        if getattr(config.option, "kubeconfig", None) and not (options.kubeconfig or options.backend):
            raise BadInput("--kubeconfig belongs to another plugin; give --kuberepro-kubeconfig or --kuberepro-backend")
        # An xdist worker is handed one item at a time, so it cannot look ahead.
        self._one_at_a_time = hasattr(config, "workerinput")
        self.session = Session(options, _PastCapture(config), linger=self._one_at_a_time)
        if self._one_at_a_time and not self.session.backend.starts_clusters:
            raise BadInput("xdist is refused on a cluster that we did not start: its workers could not take turns")
        self.loader = Loader()
        self._cases: dict[str, Case] = {}
        self._futures: dict[str, Future[Result]] = {}

    def result_of(self, item: pytest.Item) -> Result:
        name = item.stash[CASE].name
        if not self._cases:
            self._cases = {case.name: case for case in distinct(_cases_of(item.session.items))}
        if name not in self._futures:
            ahead = [] if self._one_at_a_time or self._futures else item.session.items
            # A marker may yet skip an item, so such a one waits until pytest gets to it.
            sure = _cases_of([item, *(each for each in ahead if not _may_be_skipped(each))])
            names = list(dict.fromkeys(case.name for case in sure))
            self._futures |= zip(names, self.session.submit([self._cases[each] for each in names]), strict=True)
        return awaited(self._futures[name])

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        scenarios = {case.scenario for case in _cases_of(session.items)}
        folders = {each.folder.name: each.folder for each in scenarios}
        try:
            one_subject(list(scenarios), self.session.backend.options.builds)
            for twin in (each for each in scenarios if folders[each.folder.name] != each.folder):
                raise BadInput(
                    f"results go by the folder's name, and {twin.folder} and {folders[twin.folder.name]} have the same"
                )
        except BadInput as error:
            raise pytest.UsageError(str(error)) from error

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        vars(report)["kuberepro_case"] = CASE in item.stash
        if RESULT in item.stash and report.when == "call":
            report.duration = item.stash[RESULT].seconds  # not how long this item waited
            vars(report)["kuberepro"] = item.stash[RESULT].brief()
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.session.runner.keeps_a_cluster:
            self.session.display.notify("That cluster stops with pytest. `kuberepro run` can hold it open.")
        self.session.runner.close()
        for trouble in self.session.runner.troubles:
            self.session.display.notify(trouble)
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def _cases_of(items: list[pytest.Item]) -> list[Case]:
    return [item.stash[CASE] for item in items if CASE in item.stash]


def _may_be_skipped(item: pytest.Item) -> bool:
    return any(marker.name in ("skip", "skipif", "xfail") for marker in item.iter_markers())


def front_of(config: pytest.Config) -> Front:
    if _FRONT not in config.stash:
        try:
            front = Front(config)
            _ = front.session.planner
        except (BadInput, Inconclusive) as error:
            raise pytest.Collector.CollectError(str(error)) from error
        config.pluginmanager.register(front, "kuberepro-front")
        allure.register(config)
        config.stash[_FRONT] = front
    return config.stash[_FRONT]
