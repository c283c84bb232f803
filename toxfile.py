"""Gives tox an environment for each Kubernetes minor that clusters/ pins, and refuses any name that it lacks."""

import platform
import re
from pathlib import Path

from packaging.version import Version
from tox import __version__
from tox.config.loader.memory import MemoryLoader
from tox.config.sets import ConfigSet
from tox.plugin import impl
from tox.report import HandledError
from tox.session.env_select import CliEnv
from tox.session.state import State

CLUSTERS = Path(__file__).parent / "clusters"


def pinned_minors(backend: str, table: str) -> set[int]:
    """Each N for which the table has a row 1.N.x. tox's own environment has no YAML parser."""
    minors = set()
    heading = None
    for line in (CLUSTERS / f"{backend}.yaml").read_text("utf-8").splitlines():
        if match := re.match(r"\s*([a-z][\w-]*):", line):
            heading = match[1]
        elif heading == table and (match := re.match(r"\s+1\.(\d+)\.\d+:", line)):
            minors.add(int(match[1]))
    return minors


def scenario_environments() -> dict[str, MemoryLoader]:
    """For each name, what it adds to [testenv]."""
    kind = pinned_minors("kind", "images")
    # Elsewhere kuberepro chooses kind. Its extra is under the GPL, so it is installed only where it is needed.
    local_is_default = (platform.system(), platform.machine()) == ("Linux", "x86_64")
    environments = {}
    for minor in sorted(kind | pinned_minors("local", "kubernetes-server")):
        environments[f"k8s-1.{minor}"] = MemoryLoader(
            description=f"run the scenarios on Kubernetes 1.{minor}, on this machine's default backend",
            extras=[] if local_is_default else ["kind"],
            set_env=f"CLUSTER_OPTIONS = --k8s 1.{minor}",
        )
    for backend, minors in (("kind", kind), ("k3s", pinned_minors("k3s", "images"))):
        for minor in sorted(minors):
            environments[f"k8s-1.{minor}-{backend}"] = MemoryLoader(
                description=f"run the scenarios on Kubernetes 1.{minor}, on {backend}",
                extras=[backend],
                set_env=f"CLUSTER_OPTIONS = --k8s 1.{minor} --kuberepro-backend {backend}",
            )
    return environments


@impl(optionalhook=True)  # a tox before 4.29 lacks this hook, and must get as far as installing a newer one
def tox_extend_envs() -> list[str]:
    """Makes the environments known to `tox list` and `tox -e`."""
    return list(scenario_environments())


@impl
def tox_add_core_config(core_conf: ConfigSet, state: State) -> None:
    """Configures the environments, and refuses a name such as k8s-1.29-crc, which tox would make up from its parts."""
    if Version(__version__) < core_conf["min_version"]:
        # This tox would refuse our names before it hands its command line to the newer one that it installs.
        state.conf.options.env = CliEnv()
        return
    generated = scenario_environments()
    for name, loader in generated.items():
        state.conf.memory_seed_loaders[name].append(loader)
    known = [*(name for name in state.conf if name not in generated), *generated]
    wanted = getattr(state.conf.options, "env", None) or []
    if unknown := [name for name in wanted if name not in (*known, ".pkg")]:
        raise HandledError(f"there is no environment {', '.join(unknown)}. There are: {', '.join(known)}")
