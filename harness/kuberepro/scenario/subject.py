"""Subject files: what a bug is in, and how to run a build of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Tag, field_validator, model_validator

from kuberepro.base import locations
from kuberepro.base.files import leaves_its_folder
from kuberepro.scenario import expressions
from kuberepro.scenario.fields import Argv, FileModel, Text, Texts, VersionText, listed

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


class GitRepository(FileModel):
    """How a commit is built, for the builds `git:REF`."""

    git: str
    """The repository: a URL, or a path from this file."""
    build: Text | list[Text] | None = None
    """What builds it, in the root of a clean checkout. A line is given to `sh`, and a list is run as it is."""
    executable: str
    """The file that this makes, by path from that root. With `processes`, the folder that has their executables."""

    @field_validator("executable")
    @classmethod
    def _is_in_the_checkout(cls, path: str) -> str:
        if leaves_its_folder(path):
            raise ValueError(f"'{path}' is outside the checkout")
        return path


class ProcessSpec(FileModel):
    """One of a controller's several executables."""

    executable: str | None = None
    """Its path in the build's folder, image or package. The default is the process's name."""
    command: Argv = ["(( build.path ))"]
    """How it is started. Here `build.path` is this executable."""
    args: Texts = []
    """Arguments that come after those of its Deployment."""
    ready: str | None = None
    """A regular expression that its log matches once it is ready."""


class Chart(FileModel):
    """A Helm chart, which is rendered for the case's namespace with the subject's name as the release."""

    chart: str
    """Its folder or archive, by path from this file."""
    values: dict[str, Any] | str = {}
    """Its values, or the file that has them."""


def _tagged(value: Any) -> str:
    return "[chart]" if isinstance(value, dict | Chart) else "[path]"


ManifestEntry = Annotated[Annotated[str, Tag("[path]")] | Annotated[Chart, Tag("[chart]")], Discriminator(_tagged)]
ManifestEntries = Annotated[
    list[ManifestEntry], BeforeValidator(listed, json_schema_input_type=str | Chart | list[str | Chart])
]


class SubjectFile(FileModel):
    """A tool or a controller.

    Its `(( ))` values see `ns`, `home`, `kubeconfig`, `folder` (this file's), `python` (kuberepro's interpreter) and
    `build` (`path`, `version`, `platform`). A controller's also see `webhook` (`port`, `certs`) and `metrics` (`port`).
    In `image`, `crds` and `manifests` they see only `folder` and `build.version`.
    """

    kind: Literal["tool", "controller"]
    """A tool is put on PATH for `run` steps. A controller is started before the steps."""
    description: Text = ""
    """For readers."""
    package: str | None = None
    """The package that has its versions: a name on conda-forge, or `pypi:NAME`."""
    dependencies_before: Text | None = None
    """For a package from PyPI: a date, such as 2025-06-01. Only dependencies that were published earlier are used."""
    image: str | None = None
    """The image of a version, computed from `build.version`. Its executable is taken out and run as a process."""
    source: GitRepository | None = None
    """How a commit is built."""
    executable: str | None = None
    """The file in a package, as a glob, or in an image. The default is `bin/NAME`, or the image's entry point."""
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
    args: Texts = []
    """Arguments that come after those of the command and of its Deployment, and so override them."""
    ready: str | None = None
    """A regular expression. The steps begin once the controller's log matches it."""
    processes: dict[str, ProcessSpec] = {}
    """Several executables by name, in place of `executable`, `command`, `args` and `ready`."""
    crds: Texts = []
    """Files, folders and globs with the CRDs that a controller needs, by path from this file."""
    manifests: ManifestEntries = []
    """What is created before the controller starts: files, folders, globs, Kustomize folders and charts."""
    service_account: str | None = None
    """`NAME` or `NAMESPACE/NAME` of the account whose rights it has. The default is its Deployment's, else admin."""
    scaffolding: list[str] = []
    """What kuberepro supplies because a lone executable does not. It is left out when all `processes` run."""
    stand_ins: dict[str, StandIn] = {}
    """The builds `stand-in:NAME`."""
    release: Release | None = None
    """How released versions are installed."""
    deployments: Texts = []
    """`NAME` or `NAMESPACE/NAME` of each Deployment that runs it. An executable or an image takes its place."""

    @field_validator("deployments")
    @classmethod
    def _are_qualified(cls, names: list[str]) -> list[str]:
        if any(name.count("/") > 1 for name in names):
            raise ValueError("each of 'deployments' is NAME or NAMESPACE/NAME")
        return names

    @field_validator("dependencies_before")
    @classmethod
    def _is_a_date(cls, text: str) -> str:
        try:
            return date.fromisoformat(text).isoformat()
        except (ValueError, TypeError):
            raise ValueError(f"'{text}' is not a date such as 2025-06-01") from None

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
    crds: tuple[dict[str, Any], ...] = ()  # those that do not depend on the version

    @cached_property
    def processes(self) -> dict[str, ProcessSpec]:
        """Its executables by name. One that has a single executable has a single entry, under its own name."""
        if not self.file or self.file.processes:
            return self.file.processes if self.file else {}
        given = self.file.model_dump(include=set(ProcessSpec.model_fields), exclude_unset=True)
        return {self.name: ProcessSpec.model_validate(given)}

    @property
    def process_names(self) -> list[str]:
        """The names by which steps and checks mean a controller, or one of its processes."""
        return list(dict.fromkeys([self.name, *self.processes])) if self.kind == "controller" else []

    def uses(self, variable: str) -> bool:
        """Whether a computed value in its file reads the variable, such as `webhook.port`."""
        sources = expressions.find_computed(self.file.model_dump() if self.file else {})
        return any(variable in source for _, source in sources)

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
