"""What an attempt's expressions see: `ns`, `cluster`, and the results of its steps."""

from collections.abc import Callable, Mapping
from typing import Any

from kuberepro.base import versions
from kuberepro.scenario import expressions


class Variables:
    def __init__(self, namespace: str, alias: str | None, cluster: dict[str, Any]) -> None:
        self.cluster = cluster
        self._alias = alias  # the namespace's name in the report
        self._values: dict[str, Any] = {"ns": namespace, "cluster": cluster}
        self._background: dict[str, Callable[[], dict[str, Any]]] = {}

    def set_version(self, version: str) -> None:
        _, minor, patch = versions.padded(versions.parse(version))
        self.cluster |= {"version": versions.plain(version), "minor": minor, "patch": patch}

    def set_result(self, step_id: str, result: dict[str, Any]) -> None:
        self._values[step_id] = result

    def follow(self, step_id: str, result_so_far: Callable[[], dict[str, Any]]) -> None:
        """Adds a background step, whose result keeps changing."""
        self._background[step_id] = result_so_far

    @property
    def background_ids(self) -> set[str]:
        return set(self._background)

    def current(self) -> dict[str, Any]:
        """The values, with what background steps have printed so far."""
        return self._values | {name: result() for name, result in self._background.items()}

    def fill(self, tree: Any, values: Mapping[str, Any] | None = None) -> Any:
        """A copy of the tree with its computed values filled in, from `values` or else from the current ones."""
        return expressions.fill(tree, self.current() if values is None else values, self._alias)
