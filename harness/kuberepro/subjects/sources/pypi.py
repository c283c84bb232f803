"""Releases from PyPI. uv installs each version into an environment of its own."""

import hashlib
import os
import re
import sys
from pathlib import Path

from kuberepro.base import processes, versions
from kuberepro.base.errors import BadInput, Cancelled, Inconclusive
from kuberepro.base.files import digest
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.scenario.builds import Build
from kuberepro.subjects.sources.source import Executable, Source

_REQUIREMENT = re.compile(r"pypi:([A-Za-z0-9][\w.-]*)(\[[\w.,-]+\])?")
_INDEX_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
_INSTALL_SECONDS = 900


class PypiSource(Source):
    def has(self, build: Build) -> bool:
        return bool(build.version) and self._is_declared

    @property
    def _is_declared(self) -> bool:
        return (self.file.package or "").startswith("pypi:")

    @property
    def _requirement(self) -> tuple[str, str]:
        """The project's name, and its extras in brackets."""
        match = _REQUIREMENT.fullmatch(self.file.package or "")
        if not match:
            raise BadInput(f"{self.subject.path}: '{self.file.package}' is not pypi:NAME or pypi:NAME[EXTRA]")
        return re.sub(r"[-_.]+", "-", match[1]).lower(), match[2] or ""

    def versions(self, store: Store) -> list[str]:
        if not self._is_declared:
            return []
        name = self._requirement[0]
        if store.offline:
            found = [each.name.removeprefix(f"pypi-{name}-").partition("-")[0] for each in store.entries()]
        else:
            url = f"{_index().rstrip('/')}/{name}/"
            found = store.once.get(url, lambda: store.pypi_versions(url))
        return sorted({each for each in found if re.fullmatch(r"\d+(\.\d+){1,2}", each)}, key=versions.parse)

    def full_version(self, store: Store, wanted: str) -> str:
        if wanted.count(".") == 2:
            if store.offline or (store.root / self._entry_name(wanted)).is_dir():
                return wanted
            try:
                self.versions(store)
            except Cancelled:
                raise
            except Inconclusive:  # a private index may give no list, and uv can still install from it
                return wanted
        known = self.versions(store)
        if found := versions.newest_matching(wanted, known):
            return found
        name, newest = self._requirement[0], ", ".join(known[-8:])
        raise BadInput(f"PyPI has no {name} {wanted}; the newest are {newest}" if known else f"PyPI has no {name}")

    def fetch(self, store: Store, build: Build) -> list[Executable]:
        version, name = self.full_version(store, build.value), self._requirement[0]
        entry = self._entry_name(version)
        folder = store.once.get(entry, lambda: store.make(entry, lambda empty: self._install(store, version, empty)))
        executables = []
        for process_name, process in self.subject.processes.items():
            scripts = [Path(process.executable).name] if process.executable else [process_name, name]
            found = next(filter(Path.is_file, (folder / "bin" / script for script in scripts)), None)
            if not found:
                raise BadInput(f"{name} {version} installs no script {scripts[-1]}; name one under 'executable'")
            executables.append(Executable(found, version, _digest_of_package(folder, name) or digest(found)))
        return executables

    def _entry_name(self, version: str) -> str:
        """An environment is good only for the Python that made it."""
        name, extras = self._requirement
        settings = (os.path.realpath(sys.executable), sys.version, extras, self.file.dependencies_before, _index())
        return f"pypi-{name}-{version}-{hashlib.sha256(repr(settings).encode()).hexdigest()[:8]}"

    def _install(self, store: Store, version: str, folder: Path) -> None:
        name, extras = self._requirement
        uv: processes.Argv = [packages.helper(store, "uv", "uv"), "--quiet", "--no-cache", "--no-python-downloads"]
        install = ["pip", "install", f"--python={folder}", "--compile-bytecode", f"{name}{extras}=={version}"]
        if self.file.dependencies_before:
            install += [f"--exclude-newer={self.file.dependencies_before}", f"--exclude-newer-package={name}=false"]
        index = {"UV_DEFAULT_INDEX": _index()} if any(map(os.environ.get, _INDEX_VARIABLES)) else {}
        store.progress(f"{name} {version}", 0)
        try:
            python = os.path.realpath(sys.executable)
            processes.run("uv venv", [*uv, "venv", "--relocatable", f"--python={python}", folder], 60)
            processes.run(f"installing {name} {version}", [*uv, *install], _INSTALL_SECONDS, env=index)
        finally:
            store.progress(f"{name} {version}", None)


def _index() -> str:
    return next(filter(None, map(os.environ.get, _INDEX_VARIABLES)), "https://pypi.org/simple")


def _digest_of_package(environment: Path, name: str) -> str | None:
    """The checksum of the package's RECORD, which has the checksum of each of its files."""
    for record in environment.glob("lib/*/site-packages/*.dist-info/RECORD"):
        if re.sub(r"[-_.]+", "-", record.parent.stem.rpartition("-")[0]).lower() == name:
            return digest(record)
    return None
