"""The user's own executables: a path, or one of the subject's `versions`."""

import os
from pathlib import Path

from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.base.files import digest
from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import Build
from kuberepro.subjects.sources.source import NO_VERSION, Executable, Source


class PathSource(Source):
    def has(self, build: Build) -> bool:
        if build.version and self.file.versions:
            return not self.file.package or bool(versions.newest_matching(build.version, list(self.file.versions)))
        return build.path is not None

    def versions(self, store: Store) -> list[str]:
        return list(self.file.versions)

    def full_version(self, store: Store, wanted: str) -> str:
        if found := versions.newest_matching(wanted, list(self.file.versions)):
            return found
        raise BadInput(f"{self.subject.name} has no version {wanted}; it has {', '.join(self.file.versions)}")

    def fetch(self, store: Store, build: Build) -> Executable:
        if build.path:
            return self._executable(build.path, NO_VERSION)
        version = self.full_version(store, build.value)
        return self._executable((self.subject.folder / self.file.versions[version]).resolve(), version)

    def _executable(self, path: Path, version: str) -> Executable:
        path = path / self.subject.name if path.is_dir() else path
        run_directly = self.subject.kind == "tool" or "build.path" in self.file.command[0]
        if not path.is_file() or (run_directly and not os.access(path, os.X_OK)):
            raise BadInput(f"{path} is not an executable file")
        return Executable(path, version, digest(path), is_own=True)
