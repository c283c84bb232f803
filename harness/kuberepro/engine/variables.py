"""What an attempt's expressions see: `ns`, `cluster`, `build`, and the results of its steps."""

from collections.abc import Callable, Mapping
from typing import Any

from kuberepro.base import versions
from kuberepro.scenario import expressions
from kuberepro.scenario.builds import NO_VERSION


class Variables:
    def __init__(self, namespace: str, alias: str | None, cluster: dict[str, Any]) -> None:
        self.cluster = cluster
        self.silent_results: dict[str, dict[str, Any]] = {}
        self._alias = alias  # the namespace's name in the report
        self._values: dict[str, Any] = {"ns": namespace, "cluster": cluster, "build": {"version": NO_VERSION}}
        self._background: dict[str, Callable[[], dict[str, Any]]] = {}

    def set_version(self, version: str) -> None:
        _, minor, patch = versions.padded(versions.parse(version))
        self.cluster |= {"version": versions.plain(version), "minor": minor, "patch": patch}

    def set_result(self, step_id: str, result: dict[str, Any]) -> None:
        self._values[step_id] = result

    def set_build(self, version: str) -> None:
        self._values["build"] = {"version": version}

    def follow(self, step_id: str, result_so_far: Callable[[], dict[str, Any]], silent: dict[str, Any]) -> None:
        """Adds a step whose result keeps changing. `silent` is that result as long as nothing has happened."""
        self._background[step_id] = lambda: result_so_far() | {"skipped": False}
        self.silent_results[step_id] = silent | {"skipped": False}

    @property
    def background_ids(self) -> set[str]:
        return set(self._background)

    def current(self) -> dict[str, Any]:
        """The values, with what background steps have printed so far."""
        return self._values | {name: result() for name, result in self._background.copy().items()}

    def fill(self, tree: Any, values: Mapping[str, Any] | None = None) -> Any:
        """A copy of the tree with its computed values filled in, from `values` or else from the current ones."""
        return expressions.fill(tree, self.current() if values is None else values, self._alias)
