"""What every pytest run loads. It imports next to nothing until it meets a scenario or a fixture of ours."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from kuberepro.base.locations import SCENARIO_FILES
from kuberepro.options import flags

if TYPE_CHECKING:
    from kuberepro.api.clusters import Cluster, Namespace


def pytest_addoption(parser: pytest.Parser) -> None:
    """pytest-kind owns --kubeconfig, and anyone's conftest.py may own --build, so our own names carry a prefix."""
    group = parser.getgroup("kuberepro")
    for name, settings in flags().items():
        flag = "--k8s" if name == "k8s" else f"--kuberepro-{name.replace('_', '-')}"
        group.addoption(flag, dest=f"kuberepro_{name}", **settings)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, None, None]:
    """The command line's own spellings work too, where they are used and nobody else has claimed them."""
    yield
    unclaimed = {word.partition("=")[0] for word in parser.parse_known_and_unknown_args(args)[1]}
    for name in flags():
        if (flag := f"--{name.replace('_', '-')}") in unclaimed:
            with suppress(ValueError):
                parser.getgroup("kuberepro").addoption(flag, dest=f"kuberepro_{name}", **flags()[name])


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name not in SCENARIO_FILES:
        return None
    # Other tools have files of this name.
    if not parent.config.option.kuberepro_k8s and b"outcomes" not in file_path.read_bytes().replace(b"\0", b""):
        return None
    from kuberepro.plugin.items import ScenarioCollector

    return ScenarioCollector.from_parent(parent, path=file_path)


def pytest_configure(config: pytest.Config) -> None:
    from kuberepro.plugin.summary import Summary

    config.pluginmanager.register(Summary(), "kuberepro-summary")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "kuberepro_cluster" in metafunc.fixturenames:
        from kuberepro.plugin.front import front_of

        versions = front_of(metafunc.config).session.planner.versions
        metafunc.parametrize(
            "kuberepro_cluster", versions, indirect=True, scope="session", ids=lambda each: each or "cluster"
        )


@pytest.fixture(scope="session")
def kuberepro_cluster(request: pytest.FixtureRequest) -> "Iterator[Cluster]":
    """A running cluster, once for each version in --k8s."""
    from kuberepro.api.clusters import start
    from kuberepro.plugin.front import front_of

    with start(front_of(request.config).session.backend, request.param) as cluster:
        yield cluster


@pytest.fixture
def kuberepro_namespace(kuberepro_cluster: "Cluster") -> "Iterator[Namespace]":
    """A fresh namespace on that cluster."""
    with kuberepro_cluster.namespace() as namespace:
        yield namespace
