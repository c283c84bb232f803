"""The CRDs and manifests that go with a build: from files, folders, globs, Kustomize or a Helm chart."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kuberepro.base import documents, processes, versions
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.kube.api import Object
from kuberepro.scenario import expressions, inputs, manifests
from kuberepro.scenario.builds import NO_VERSION
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.subject import Chart, Subject
from kuberepro.subjects.sources.source import Checkout

_RENDER_SECONDS = 120


@dataclass(frozen=True)
class Shipped:
    """The subject's files, as they are for one version or one commit."""

    subject: Subject
    version: str
    checkout: Checkout | None = None
    is_borrowed: bool = False  # the build is no release, so it gets the files of this version

    @classmethod
    def of(cls, scenario: Scenario, version: str, checkout: Checkout | None = None) -> "Shipped":
        """If there are no files for a build without a version, it gets those of the newest version under `proof`."""
        own = cls(scenario.subject, version, checkout)
        proved = [each.version for each in scenario.proof if each.version]
        if version != NO_VERSION or not proved or all(map(own._exists, own._names())):
            return own
        return cls(scenario.subject, max(proved, key=versions.parse), checkout, is_borrowed=True)

    def crds(self) -> list[Object]:
        assert self.subject.file
        entries = self.subject.file.crds
        if not self.checkout and not any(map(expressions.computed, entries)):
            return list(self.subject.crds)
        return [each for entry in entries for each in manifests.read_named(*self._locate(entry))]

    def manifests(self, store: Store, namespace: str, kubernetes: str | None) -> list[Object]:
        """Raises BadInput if a file is missing, or if a chart or a Kustomize folder does not render."""
        assert self.subject.file
        objects = []
        for entry in self.subject.file.manifests:
            if isinstance(entry, Chart):
                objects += self._render_chart(store, entry, namespace, kubernetes)
            elif manifests.is_kustomization(folder := self._path(entry)):
                kustomize = packages.helper(store, "kustomize", "kustomize")
                objects += _render(f"the Kustomize folder {folder}", [kustomize, "build", folder])
            else:
                objects += manifests.read_named(*self._locate(entry))
        return objects

    def files(self) -> list[Path]:
        """The files and folders that are named, opened."""
        return [file for name in self._names() for file in inputs.files_of_program(self._path(name))]

    def _render_chart(self, store: Store, chart: Chart, namespace: str, kubernetes: str | None) -> list[Object]:
        path, values = self._path(chart.chart), chart.values
        if not path.exists():  # Helm would look for a repository of that name
            raise BadInput(f"there is no chart {path}")
        argv: list[str | Path] = [
            packages.helper(store, "kubernetes-helm", "helm"),
            "template",
            self.subject.name,
            path,
        ]
        argv += [f"--namespace={namespace}", "--include-crds", "--skip-tests"]
        if kubernetes:
            argv.append(f"--kube-version={versions.plain(kubernetes)}")
        if isinstance(values, str):
            return _render(f"the chart {path}", [*argv, "--values", self._path(values)])
        return _render(
            f"the chart {path}", [*argv, "--values=-"], json.dumps(expressions.fill(values, self._variables))
        )

    @property
    def _variables(self) -> dict[str, object]:
        return {"folder": str(self.subject.folder), "build": {"version": self.version}}

    def _names(self) -> list[str]:
        """Every path in `crds` and `manifests`, as it is written."""
        assert self.subject.file
        names = list(self.subject.file.crds)
        for entry in self.subject.file.manifests:
            parts = [entry.chart, entry.values] if isinstance(entry, Chart) else [entry]
            names += [part for part in parts if isinstance(part, str)]
        return names

    def _exists(self, name: str) -> bool:
        return _matches_something(*self._locate(name))

    def _path(self, name: str) -> Path:
        base, rest = self._locate(name)
        return base / rest

    def _locate(self, name: str) -> tuple[Path, str]:
        """A folder, and the path or glob from it.

        What lies in the repository is read as the commit has it. Only a file beside the subject file may be newer.
        """
        try:
            filled = str(expressions.fill(name, self._variables))
        except expressions.ExpressionError as error:
            raise BadInput(f"{self.subject.path}: {error}") from error
        if self.checkout:
            path = Path(os.path.normpath(self.subject.folder.resolve() / filled))
            with suppress(ValueError):
                inside = str(path.relative_to(self.checkout.repository))
                is_beside = path.is_relative_to(self.subject.folder.resolve())
                if not is_beside or _matches_something(self.checkout.folder, inside):
                    return self.checkout.folder, inside
        return self.subject.folder, filled


def _matches_something(base: Path, name: str) -> bool:
    with suppress(BadInput):
        return (base / name).exists() or bool(manifests.files_named(base, name))
    return False


def _render(what: str, argv: list[str | Path], stdin: str = "") -> list[Object]:
    try:
        output = processes.run(Path(argv[0]).name, argv, _RENDER_SECONDS, env={"KUBECONFIG": os.devnull}, stdin=stdin)
    except Cancelled:
        raise
    except Inconclusive as error:
        raise BadInput(f"{what} does not render: {error}") from error
    objects = list(manifests.unwrap(documents.parse(output.encode(), Path(f"what {what} renders"))))
    for flaw in filter(None, map(manifests.flaw, objects)):
        raise BadInput(f"in what {what} renders, {flaw}")
    return objects
