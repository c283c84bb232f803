"""The list of sources, and which of them a build comes from."""

import importlib

from kuberepro.base import versions
from kuberepro.base.errors import BadInput
from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject
from kuberepro.subjects.sources.source import Executable, Source

# Each is a module here with a class NameSource. The first that has a build gives it.
NAMES = ("path", "conda", "pypi", "image", "git")


def _sources_of(subject: Subject) -> list[Source]:
    if not subject.file:
        return []
    modules = {name: importlib.import_module(f"kuberepro.subjects.sources.{name}") for name in NAMES}
    return [getattr(module, f"{name.capitalize()}Source")(subject) for name, module in modules.items()]


def source_of(subject: Subject, build: Build) -> Source | None:
    """None for a build that is not made of files which we can run, such as a stand-in."""
    return next((each for each in _sources_of(subject) if each.has(build)), None)


def fetch(store: Store, subject: Subject, build: Build) -> list[Executable]:
    source = source_of(subject, build)
    if not source:
        raise BadInput(
            f"{subject.name} has no version {build.label}; its subject file names no package, image or versions"
        )
    return source.fetch(store, build)


def known_versions(store: Store, subject: Subject) -> list[str]:
    return sorted({each for source in _sources_of(subject) for each in source.versions(store)}, key=versions.parse)
