"""Subject files: what a bug is in, and how to run a build of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from kuberepro.base import locations
from kuberepro.base.files import leaves_its_folder
from kuberepro.scenario.fields import Argv, FileModel, Text, Texts, VersionText

BUILT_IN = ("kubernetes", "manifest")


class StandIn(FileModel):
    """A model of the controller, for clusters that cannot run the real one."""

    model: str | None = None
    """One of kuberepro's own models. The stand-in's name is its mode."""
    command: Argv | None = None
    """Or a program of yours."""
    replaces: VersionText | None = None
    """The `proof` version that it runs in place of."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.model) == bool(self.command):
            raise ValueError("a stand-in needs either model or command")
        return self


class Release(FileModel):
    """How a released version is installed on a cluster with a kubelet."""

    manifests: Texts
    """URLs, created in order. `(( ))` sees `build.version`."""
    sha256: dict[VersionText, Texts] = {}
    """For each version, the checksums of its manifests."""
    platforms: dict[VersionText, Texts] = {}
    """For a version whose images run only on some platforms, those, such as `linux/amd64`. Elsewhere it is skipped."""

    @field_validator("platforms")
    @classmethod
    def _are_platforms(cls, platforms: dict[str, list[str]]) -> dict[str, list[str]]:
        for name in (name for names in platforms.values() for name in names):
            if not re.fullmatch(r"[a-z]+/[a-z0-9]+", name):
                raise ValueError(f"'{name}' is not OS/ARCHITECTURE, such as linux/amd64")
        return platforms


class SubjectFile(FileModel):
    """A tool or a controller.

    Its `(( ))` values see `ns`, `home`, `kubeconfig`, `folder` (this file's), `python` (kuberepro's interpreter) and
    `build` (`path`, `version`, `platform`).
    """

    kind: Literal["tool", "controller"]
    """A tool is put on PATH for `run` steps. A controller is started before the steps."""
    description: Text = ""
    """For readers."""
    package: str | None = None
    """The conda-forge package that has its versions."""
    executable: str | None = None
    """The file in that package, as a glob. The default is `bin/NAME`."""
    versions: dict[VersionText, str] = {}
    """Versions that are executables of your own, by path from this file."""
    default: VersionText | None = None
    """The version for scenarios that run a tool without naming one."""
    tools: dict[str, VersionText] = {}
    """Other tools that it needs, unless the scenario names other versions."""
    env: dict[str, Text] = {}
    """Environment variables for every command of the case."""
    files: dict[str, Text] = {}
    """Files to write in the case's home folder."""
    links: Texts = []
    """Links to the executable to make in the case's home folder."""
    command: Argv = ["(( build.path ))"]
    """How a controller is started."""
    ready: str | None = None
    """A regular expression. The steps begin once the controller's log matches it."""
    crds: Texts = []
    """Files with the CRDs that a controller needs, by path from this file."""
    scaffolding: list[str] = []
    """What kuberepro supplies because a lone executable does not."""
    stand_ins: dict[str, StandIn] = {}
    """The builds `stand-in:NAME`."""
    release: Release | None = None
    """How released versions are installed."""
    deployments: Texts = []
    """`NAMESPACE/NAME` of each Deployment that may run it. An image is swapped into those that exist."""

    @field_validator("deployments")
    @classmethod
    def _are_qualified(cls, names: list[str]) -> list[str]:
        if any(name.count("/") != 1 for name in names):
            raise ValueError("each of 'deployments' is NAMESPACE/NAME")
        return names

    @field_validator("files", "links")
    @classmethod
    def _stay_at_home(cls, names: Iterable[str]) -> Iterable[str]:
        for name in filter(leaves_its_folder, names):
            raise ValueError(f"'{name}' is outside the case's home folder")
        return names


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    file: SubjectFile | None = None  # the built-in subjects have none
    path: Path | None = None  # of that file
    crds: tuple[dict[str, Any], ...] = ()

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else locations.CLUSTERS

    @property
    def kind(self) -> str:
        return self.file.kind if self.file else self.name

    @property
    def is_kubernetes(self) -> bool:
        return self.kind == "kubernetes"

    @property
    def is_kubectl(self) -> bool:
        """kubectl is the one tool that is released with Kubernetes, so a server's version implies its own."""
        return self.name == "kubectl"

    @property
    def follows_cluster(self) -> bool:
        """Whether `--k8s` chooses its version."""
        return self.is_kubernetes or self.is_kubectl
