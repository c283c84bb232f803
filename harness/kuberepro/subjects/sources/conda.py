"""Releases from conda-forge. A kubectl that is not pinned comes from Kubernetes' own downloads."""

from kuberepro.base.errors import Inconclusive
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import Build
from kuberepro.subjects.sources.source import Executable, Source


class CondaSource(Source):
    @property
    def _package(self) -> str:
        """Empty if the subject has none, or has one of another index, written as INDEX:NAME."""
        package = self.file.package or ""
        return "" if ":" in package else package

    def has(self, build: Build) -> bool:
        return bool(build.version and self._package)

    def versions(self, store: Store) -> list[str]:
        return list(packages.available(store, self._package)) if self._package else []

    def full_version(self, store: Store, wanted: str) -> str:
        if self.subject.is_kubectl and wanted.count(".") == 2:
            return wanted  # upstream has every patch
        return packages.resolve(store, self._package, wanted)[0]

    def note_downloads(self, dry_run: Store, build: Build) -> None:
        self.fetch(dry_run, build)

    def fetch(self, store: Store, build: Build) -> list[Executable]:
        version = self.full_version(store, build.value)
        if self.subject.is_kubectl:
            entry = packages.kubectl(store, version)
        else:
            entry = packages.conda(store, self._package, version)
        executables = []
        for name, process in self.subject.processes.items():
            pattern = (process.executable or f"bin/{name}").lstrip("/")
            found = next((path for path in sorted(entry.path.glob(pattern)) if path.is_file()), None)
            if not found:
                raise Inconclusive(f"{self._package} {version} has no file {pattern}")
            executables.append(Executable(found, version, f"sha256:{entry.sha256}"))
        return executables
