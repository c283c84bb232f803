"""The table at the end of a pytest run. It reads only test reports, so it works on xdist's controller too."""

from typing import Any

import pytest


class Summary:
    def __init__(self) -> None:
        self._records: list[dict[str, Any]] = []
        self._has_cases = self._ran_a_case = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if getattr(report, "kuberepro_case", False):
            self._has_cases = True
            self._ran_a_case |= report.when == "call" and not report.skipped
        if record := getattr(report, "kuberepro", None):
            self._records.append(record)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # A run in which every case was skipped has shown nothing, and must not look like a pass.
        if self._has_cases and not self._ran_a_case and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._records:
            return
        from kuberepro.reporting import text
        from kuberepro.results.record import Result

        results = text.in_order([Result.from_json(record) for record in self._records])
        terminalreporter.section("kuberepro")
        for line in (*text.table(results), "", text.totals(results), *text.advice(results)):
            terminalreporter.write_line(line)
