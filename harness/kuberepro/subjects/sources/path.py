"""The user's own executables: a path, or one of the subject's `versions`."""

from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.base.files import digest
from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.subjects.sources.source import Executable, Source


class PathSource(Source):
    def has(self, build: Build) -> bool:
        if build.version and self.file.versions:
            is_the_only_source = not self.file.package and not self.file.image
            return is_the_only_source or bool(versions.newest_matching(build.version, list(self.file.versions)))
        return build.path is not None

    def versions(self, store: Store) -> list[str]:
        return list(self.file.versions)

    def full_version(self, store: Store, wanted: str) -> str:
        if found := versions.newest_matching(wanted, list(self.file.versions)):
            return found
        raise BadInput(f"{self.subject.name} has no version {wanted}; it has {', '.join(self.file.versions)}")

    def fetch(self, store: Store, build: Build) -> list[Executable]:
        location, version = build.path, NO_VERSION
        if not location:
            version = self.full_version(store, build.value)
            location = (self.subject.folder / self.file.versions[version]).resolve()
        return [Executable(path, version, digest(path), is_own=True) for path in self.executables_at(location)]
