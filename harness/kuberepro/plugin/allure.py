"""With --alluredir, allure-pytest writes a result for each item. For our items, it is made to be the record's."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import allure_commons
import pytest

from kuberepro.plugin.keys import CASE, RESULT
from kuberepro.reporting import allure_results


def register(config: pytest.Config) -> None:
    if folder := getattr(config.option, "allure_report_dir", None):
        replay = _Replay(config.invocation_params.dir / folder)
        config.pluginmanager.register(replay, "kuberepro-allure")
        allure_commons.plugin_manager.register(replay)
        config.add_cleanup(lambda: allure_commons.plugin_manager.unregister(replay))


class _Replay:
    """A plugin of both pytest and Allure: the first says which item is running, the second hands over its result."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._item: pytest.Item | None = None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._item = item
        return (yield)

    @allure_commons.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
    def report_result(self, result: Any) -> None:
        if not self._item or CASE not in (stash := self._item.stash):
            return
        record = stash.get(RESULT, None) or stash[CASE].blank_result()
        ours, files = allure_results.convert(record, result.uuid)
        # An item that a marker skipped, or that a hook broke, still gets its identity, but pytest's word stands.
        if RESULT not in stash or (record.status == "passed" and result.status != "passed"):
            ours = {
                key: value for key, value in ours.items() if key not in ("status", "statusDetails", "start", "stop")
            }
        replaced = {label["name"] for label in ours["labels"]} - {"tag"} | {"subSuite"}
        ours["labels"] += [label for label in result.labels if label.name not in replaced]
        ours["links"] += result.links
        ours["attachments"] += result.attachments
        for key, value in ours.items():
            setattr(result, key, value)
        for name, content in files.items():
            allure_commons.plugin_manager.hook.report_attached_data(body=content, file_name=name)
        allure_results.write_categories(self._folder)
