"""The interface of a source of builds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject

NO_VERSION = "0.0.0"


@dataclass(frozen=True)
class Executable:
    path: Path
    version: str  # NO_VERSION for one that is known only by its path
    digest: str
    is_own: bool = False  # a file of the user's, and not a download


class Source(ABC):
    """The builds of one subject that come from one place."""

    def __init__(self, subject: Subject) -> None:
        assert subject.file
        self.subject = subject
        self.file = subject.file

    @abstractmethod
    def has(self, build: Build) -> bool:
        """Whether the build is to come from here. It must not use the network."""

    @abstractmethod
    def versions(self, store: Store) -> list[str]:
        """The releases that it offers."""

    @abstractmethod
    def full_version(self, store: Store, wanted: str) -> str:
        """The release that `1.2` or `1.2.3` stands for. Raises BadInput, with those that there are, if it has none."""

    @abstractmethod
    def fetch(self, store: Store, build: Build) -> Executable:
        """The build's executable, downloaded if need be."""
