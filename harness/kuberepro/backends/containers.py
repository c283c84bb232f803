"""What the two backends that run in containers share."""

import importlib.util
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from kuberepro.backends import readiness
from kuberepro.backends.cluster import Backend, Cluster, ClusterSpec, check_version
from kuberepro.base import processes, versions
from kuberepro.base.errors import CleanupFailed, Inconclusive
from kuberepro.base.waiting import cancelled_by, until, wait_for
from kuberepro.base.watchdog import if_we_die, scratch
from kuberepro.downloads import packages
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Api

START_SECONDS = 900  # the image may have to be pulled
DELETE_SECONDS = 60


class InContainers(Backend):
    """Its library runs in a child process, NAME_driver.py, which our supervisor can end at any point."""

    own_options = ("image",)
    library: str

    def pinned(self) -> list[str]:
        return list(packages.pins(self.name)["images"])

    def default_version(self) -> str | None:
        return None if self.options.image else super().default_version()

    def resolve(self, wanted: str) -> str:
        return versions.plain(wanted) if self.options.image else super().resolve(wanted)

    def refuses(self, spec: ClusterSpec) -> str | None:
        if spec.build and spec.build.startswith("/"):
            return f"on {self.name}, a build of kubernetes is a node image, as image:REF"
        return super().refuses(spec)

    def lacks(self) -> list[str]:
        if importlib.util.find_spec(self.library):
            return []
        return [f"the extra '{self.name}', as in pip install '.[{self.name}]'"]

    def driver(self, job: dict[str, Any]) -> list[str]:
        return [*processes.python_module(f"kuberepro.backends.{self.name}_driver"), json.dumps(job)]

    @contextmanager
    def running(self, spec: ClusterSpec, job: dict[str, Any]) -> Iterator[tuple[Cluster, dict[str, Any]]]:
        """Yields the cluster, and the job with its unique `name`. It is deleted however the start or the block ends."""
        job = job | {"name": f"kuberepro-{secrets.token_hex(5)}"}
        delete = self.driver(job | {"do": "delete"})
        with scratch() as folder, if_we_die(*delete):
            try:
                config = processes.run(self.name, self.driver(job | {"do": "create"}), START_SECONDS)
                with _connected(config, folder, job["image"], spec) as cluster:
                    check_version(cluster, spec.version)
                    yield cluster, job
            finally:
                with cancelled_by(None):
                    _delete(job["name"], delete)


def _delete(name: str, command: list[str]) -> None:
    """Deletes a cluster. An engine gives up on a container whose processes are slow to die, so it is asked again."""
    failure: Inconclusive | None = None

    def deleted() -> bool:
        nonlocal failure
        try:
            processes.run(f"deleting {name}", command, 180)
        except Inconclusive as error:
            failure = error
            return False
        return True

    if not until(deleted, DELETE_SECONDS, pause=1):
        raise CleanupFailed(f"left behind: the containers of {name}. {failure}")


@contextmanager
def _connected(config: str, folder: Path, image: str, spec: ClusterSpec) -> Iterator[Cluster]:
    access = kubeconfig.first_access(yaml.safe_load(config))
    api = Api(kubeconfig.direct(access, folder))
    try:
        readiness.wait_for_api_server(api, lambda: None)
        version = readiness.server_version(api)
        readiness.wait_for_controllers(api, version, lambda: None, probe=not spec.custom_controllers)
        yield Cluster(
            api=api,
            version=version,
            access=access,
            kubelet=True,
            short_lived=True,
            digests={"node image": image},
            custom_controllers=spec.custom_controllers,
        )
    finally:
        api.close()


def wait_for_nodes(cluster: Cluster, count: int) -> None:
    def schedulable() -> bool:
        nodes = readiness.ready_nodes(cluster.api) or []
        starting = [
            taint for node in nodes for taint in node["spec"].get("taints", []) if taint["key"].endswith("/not-ready")
        ]
        return len(nodes) >= count and not starting

    wait_for(f"{count} ready node(s)", schedulable, timeout=300, pause=0.2)
