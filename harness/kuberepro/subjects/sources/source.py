"""The interface of a source of builds."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kuberepro.base.errors import BadInput
from kuberepro.downloads.store import Store
from kuberepro.scenario import inputs
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject


class Checkout(NamedTuple):
    repository: Path  # the user's working tree
    folder: Path  # the same files, as a commit has them


@dataclass(frozen=True)
class Executable:
    path: Path
    version: str  # NO_VERSION for one that is no release
    digest: str
    is_own: bool = False  # the user's file or commit, and not a download
    origin: dict[str, str] = field(default_factory=dict)  # the image or the commit that it came from, for the record
    arguments: tuple[str, ...] = ()  # those that its image gives it
    env: dict[str, str] = field(default_factory=dict)  # likewise
    checkout: Checkout | None = None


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
    def fetch(self, store: Store, build: Build) -> list[Executable]:
        """One executable for each of the subject's processes, in order. A build that is one file has only the first."""

    def versions(self, store: Store) -> list[str]:
        """The releases that it offers."""
        return []

    def full_version(self, store: Store, wanted: str) -> str:
        """The release that `1.2` or `1.2.3` stands for. Raises BadInput, with those that there are, if it has none."""
        return wanted

    def waits_for_pull(self, store: Store, build: Build) -> bool:
        """Whether the build could only be had by a download that the user has not asked for."""
        return False

    def note_downloads(self, dry_run: Store, build: Build) -> None:  # noqa: B027
        """Asks the dry run for the files whose sizes can be told ahead."""

    def files(self, store: Store, build: Build) -> list[Path]:
        """The files by which two builds can be told apart."""
        return [file for each in self.fetch(store, build) for file in inputs.files_of_program(each.path)]

    def executables_at(self, location: Path) -> list[Path]:
        """The processes' files in a folder, or the one file that is given. Raises BadInput if any cannot be run."""
        found = []
        for name, process in self.subject.processes.items():
            path = _in_folder(location, process.executable or name, name) if location.is_dir() else location
            run_directly = self.subject.kind == "tool" or "build.path" in process.command[0]
            if not path.is_file() or (run_directly and not os.access(path, os.X_OK)):
                raise BadInput(f"{path} is not an executable file")
            found.append(path)
            if not location.is_dir():
                break
        return found


def _in_folder(folder: Path, executable: str, name: str) -> Path:
    """`executable` may be a path in an image or a package, of which a folder has only the last part."""
    candidates = [folder / executable.lstrip("/"), folder / Path(executable).name, folder / name]
    return next(filter(Path.is_file, candidates), candidates[0] if "*" not in executable else folder / name)
