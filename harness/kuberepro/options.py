"""What a run can be told. The command line, pytest and Python all fill in the same Options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self, TypedDict

from kuberepro.base.errors import BadInput, suggestion

BACKENDS = ("local", "kind", "k3s", "crc", "existing")  # the first is the default
# The options that only some backends take.
BACKEND_OPTIONS = (
    "kubeconfig",
    "context",
    "namespace",
    "throwaway_cluster",
    "image",
    "upstream",
    "allow_privileged",
    "preset",
    "pull_secret",
)


def _option(default: Any, help: str, **argparse: Any) -> Any:
    kind = {"action": "store_true"} if default is False else {}
    return field(default=default, metadata={"help": help, **kind, **argparse})


@dataclass(frozen=True)
class Options:
    k8s: str | None = _option(
        None,
        "Kubernetes versions: 1.29, 1.29.4, a comma-separated list, latest or all",
        metavar="VERSIONS",
        action="append",
    )
    backend: str | None = _option(None, "where clusters come from (default: local, else kind)", choices=BACKENDS)
    build: str | Path | Sequence[str | Path] | None = _option(
        None,
        "a build to test: a version, a path, image:REF, stand-in:MODE, installed or external; repeatable",
        action="append",
    )
    repeat: int = _option(1, "attempts per case, of which the worst counts", type=int, metavar="N")
    settle: float | None = _option(None, "how long `fixed` must keep holding", type=float, metavar="SECONDS")
    jobs: int = _option(128, "cases at a time on one cluster", type=int, metavar="N")
    reports: Path = _option(Path("reports"), "where results are stored", type=Path, metavar="DIR")
    keep_on_failure: bool = _option(False, "keep the cluster and namespace of a case that did not pass")
    offline: bool = _option(False, "use only what is in the cache")
    pull: bool = _option(False, "download the images that scenarios name, of releases and of pods")
    upstream: bool = _option(False, "local: choose this backend even where no control plane is pinned, as on Arm")
    pods: bool = _option(False, "local: give every cluster a real node, and not only those of cases that ask for pods")
    allow_privileged: bool = _option(False, "local: as root, run privileged pods too, which are root on this machine")
    image: str | None = _option(None, "kind, k3s: the node image to use instead of the pinned one", metavar="REF")
    kubeconfig: Path | None = _option(None, "existing: the cluster's kubeconfig", type=Path, metavar="FILE")
    context: str | None = _option(None, "existing: the context to use", metavar="NAME")
    namespace: str | None = _option(None, "existing: work in this namespace instead of a new one", metavar="NAME")
    allow_cluster_writes: bool = _option(
        False, "on a cluster we did not start, allow new cluster-scoped objects that act only on the case"
    )
    throwaway_cluster: bool = _option(
        False, "existing, crc: nothing on the cluster matters, so let cases change anything"
    )
    replace_installed: bool = _option(False, "swap an image into a controller that is installed, and back afterwards")
    preset: str | None = _option(
        None, "crc: the preset (default: the VM's, else crc's own)", choices=("openshift", "okd", "microshift")
    )
    pull_secret: Path | None = _option(None, "crc: the file with the pull secret", type=Path, metavar="FILE")
    clusters: int | None = _option(
        None, "clusters at a time, at most (default: by the machine's cores and memory)", type=int, metavar="N"
    )
    fail_fast: bool = _option(False, "stop at the first case that fails or is inconclusive")

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """Options from a Python caller, who may give a path as text. Raises BadInput for a name that is unknown."""
        known = flags()
        for name in keywords.keys() - known.keys():
            raise BadInput(f"there is no option '{name}'{suggestion(name, known)}")
        paths = {name: Path(value) for name, value in keywords.items() if value and known[name].get("type") is Path}
        return cls(**{**keywords, **paths})

    def __post_init__(self) -> None:
        if isinstance(self.k8s, list | tuple):  # the option was repeated
            object.__setattr__(self, "k8s", ",".join(self.k8s))

    @property
    def builds(self) -> list[str]:
        """Each build that was named, once."""
        named = [self.build] if isinstance(self.build, str | Path) else self.build or []
        return list(dict.fromkeys(map(str, named)))


class OptionKeywords(TypedDict, total=False):
    """The options as keyword arguments, for type checkers."""

    k8s: str | Sequence[str] | None
    backend: str | None
    build: str | Path | Sequence[str | Path] | None
    repeat: int
    settle: float | None
    jobs: int
    reports: str | Path
    keep_on_failure: bool
    offline: bool
    pull: bool
    upstream: bool
    pods: bool
    allow_privileged: bool
    image: str | None
    kubeconfig: str | Path | None
    context: str | None
    namespace: str | None
    allow_cluster_writes: bool
    throwaway_cluster: bool
    replace_installed: bool
    preset: str | None
    pull_secret: str | Path | None
    clusters: int | None
    fail_fast: bool


def flags() -> dict[str, dict[str, Any]]:
    """For each option by name, the arguments of argparse's `add_argument`."""
    return {each.name: {"default": each.default, **each.metadata} for each in fields(Options)}
