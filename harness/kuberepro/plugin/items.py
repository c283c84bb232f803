"""One pytest item for each case."""

import os
from collections.abc import Iterator
from typing import Any

import pytest

from kuberepro.base.errors import BadInput, Skip
from kuberepro.plugin.front import front_of
from kuberepro.plugin.keys import CASE, RESULT
from kuberepro.reporting import junit, text
from kuberepro.running.case import Case


class ScenarioCollector(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            front = front_of(self.config)
        except self.CollectError as error:
            self.session.shouldfail = "kuberepro cannot use these options"  # say it once, not for every scenario
            raise error
        try:
            cases = [case for each in front.loader.load(self.path) for case in front.session.planner.cases_of(each)]
        except BadInput as error:
            raise self.CollectError(str(error)) from error
        except Skip as reason:  # --build names a version that has no build for this platform
            pytest.skip(str(reason))
        for case in cases:
            item = CaseItem.from_parent(self, name=case.name, case=case)
            item.extra_keyword_matches |= {case.scenario.subject.name, case.scenario.area, *case.scenario.file.tags}
            yield item


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.stash[CASE] = case

    def runtest(self) -> None:
        self.stash[RESULT] = result = front_of(self.config).result_of(self)
        self.user_properties += [(name, str(getattr(result, name))) for name in junit.PROPERTIES]
        if result.status == "skipped":
            raise pytest.skip.Exception(result.reason, _use_item_location=True)
        if result.status != "passed":
            pytest.fail(text.explanation(result), pytrace=False)

    def reportinfo(self) -> tuple[os.PathLike[str], int, str]:
        return self.path, 0, self.name
