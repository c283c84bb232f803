"""The executable of a tool's or a controller's build, and the files and variables that its subject asks for."""

import os
import re
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kuberepro.base import versions
from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.files import digest, is_script, leaves_its_folder
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario import expressions
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject


@dataclass(frozen=True)
class Executable:
    path: Path
    version: str  # 0.0.0 for one that is known only by its path
    digest: str
    is_own: bool = False  # a file of the user's, and not a download


def has_executables(subject: Subject) -> bool:
    return bool(subject.file and (subject.file.package or subject.file.versions))


def full_version(store: Store, subject: Subject, wanted: str) -> str:
    """Raises BadInput, with the versions that there are, if this is none of them."""
    assert subject.file
    if own := versions.newest_matching(wanted, list(subject.file.versions)):
        return own
    if not subject.file.package:
        raise BadInput(f"{subject.name} has no version {wanted}; it has {', '.join(subject.file.versions) or 'none'}")
    if subject.name == "kubectl" and wanted.count(".") == 2:
        return wanted  # upstream has every patch
    return packages.resolve(store, subject.file.package, wanted)[0]


def known_versions(store: Store, subject: Subject) -> list[str]:
    assert subject.file
    published = packages.available(store, subject.file.package) if subject.file.package else {}
    return sorted({*published, *subject.file.versions}, key=versions.parse)


def locate(store: Store, subject: Subject, build: Build) -> Executable:
    assert subject.file
    if build.kind == "path":
        return _own(subject, Path(build.value), "0.0.0")
    version = full_version(store, subject, build.value)
    if version in subject.file.versions:
        return _own(subject, (subject.folder / subject.file.versions[version]).resolve(), version)
    package = subject.file.package or ""
    entry = packages.kubectl(store, version) if subject.name == "kubectl" else packages.conda(store, package, version)
    pattern = subject.file.executable or f"bin/{subject.name}"
    found = next((path for path in sorted(entry.path.glob(pattern)) if path.is_file()), None)
    if not found:
        raise Inconclusive(f"{package} {version} has no file {pattern}")
    return Executable(found, version, f"sha256:{entry.sha256}")


def _own(subject: Subject, path: Path, version: str) -> Executable:
    assert subject.file
    path = path / subject.name if path.is_dir() else path
    run_directly = subject.kind == "tool" or "build.path" in subject.file.command[0]
    if not path.is_file() or (run_directly and not os.access(path, os.X_OK)):
        raise BadInput(f"{path} is not an executable file")
    return Executable(path, version, digest(path), is_own=True)


def equip(sandbox: Sandbox, subject: Subject, executable: Executable) -> dict[str, Any]:
    """Prepares the case's workspace, and gives the variables for the subject's other computed values."""
    assert subject.file
    workspace = sandbox.workspace
    variables = _variables(subject, executable, sandbox.namespace, workspace.home)
    if executable.path.is_file():
        workspace.add_plain_program(executable.path)
    wanted = expressions.fill([subject.file.env, subject.file.files, subject.file.links], variables)
    workspace.env |= {name: expressions.as_text(value) for name, value in wanted[0].items()}
    for name in (*wanted[1], *wanted[2]):
        if leaves_its_folder(name):
            raise BadInput(f"{subject.name}: '{name}' is outside the case's home folder")
        (workspace.home / name).parent.mkdir(parents=True, exist_ok=True)
    for name, text in wanted[1].items():
        (workspace.home / name).write_text(expressions.as_text(text), "utf-8")
    for link in (workspace.bin / subject.name, *(workspace.home / name for name in wanted[2])):
        _link(link, executable)
    return variables


def _link(link: Path, executable: Executable) -> None:
    """Through a symbolic link, a script would look for its other files in the wrong folder."""
    if executable.is_own and os.access(executable.path, os.X_OK) and is_script(executable.path):
        link.write_text(f'#!/bin/sh\nexec {shlex.quote(str(executable.path))} "$@"\n', "utf-8")
        link.chmod(0o755)
    else:
        link.symlink_to(executable.path)


def _variables(subject: Subject, executable: Executable, namespace: str, home: Path) -> dict[str, Any]:
    return {
        "ns": namespace,
        "home": str(home),
        "kubeconfig": str(home / "kubeconfig"),
        "folder": str(subject.folder),
        "python": sys.executable,
        "build": {
            "path": str(executable.path),
            "version": executable.version,
            "platform": f"{packages.SYSTEM}_{packages.ARCHITECTURE}",
        },
    }


def _settings_for(subject: Subject, executable: Executable, command: list[str]) -> list[str]:
    """The words of the command, and the subject's variables and files, as they would be for this executable."""
    assert subject.file
    wanted = [*command, *subject.file.env.values(), *subject.file.files.values()]
    return list(map(expressions.as_text, expressions.fill(wanted, _variables(subject, executable, "", Path("/")))))


def _is_passed_on(subject: Subject, executable: Executable, command: list[str]) -> bool:
    """Whether the subject's settings name the file, or would be different for another."""
    settings = _settings_for(subject, executable, command)
    if any(each.startswith("/") and os.path.realpath(each) == str(executable.path) for each in settings):
        return True
    return settings != _settings_for(subject, replace(executable, path=Path("/another/build")), command)


def command_uses(subject: Subject, build: Build) -> bool:
    """Whether a controller's command can reach the build: by its path, by its version, or by a link to it."""
    assert subject.file
    own = Path(build.value) if build.kind == "path" else subject.folder / subject.file.versions.get(build.value, "")
    executable = Executable((own / subject.name if own.is_dir() else own).resolve(), build.value, "")
    command = subject.file.command
    if _is_passed_on(subject, executable, command) or subject.file.links:
        return True
    settings = _settings_for(subject, executable, command)
    if build.kind == "version" and settings != _settings_for(subject, replace(executable, version="0.0.0"), command):
        return True
    return any(subject.name in re.split(r"[\s;&|]", word) for word in command)  # it is on PATH under that name


def confirm_it_runs(sandbox: Sandbox, subject: Subject, executable: Executable, command: list[str]) -> None:
    """Allows no verdict unless the executable was started. One that is handed to an interpreter cannot be followed."""

    def confirm() -> None:
        if not sandbox.workspace.may_have_run(executable.path):
            raise Inconclusive(f"nothing started {executable.path}, so the outcome says nothing about this build")

    if not _is_passed_on(subject, executable, command):
        sandbox.health.confirm_later(confirm)
