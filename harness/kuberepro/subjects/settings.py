"""The variables, files and links that a subject file asks for, filled in for one executable."""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from kuberepro.base.errors import BadInput, Inconclusive
from kuberepro.base.files import is_script, leaves_its_folder
from kuberepro.downloads import packages
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario import expressions
from kuberepro.scenario.builds import NO_VERSION, Build
from kuberepro.scenario.subject import Subject
from kuberepro.subjects.sources.source import Executable

# For questions that are asked before a controller has its ports.
_PLACEHOLDERS = {"webhook": {"port": 0, "certs": "/"}, "metrics": {"port": 0}}


def variables_for(subject: Subject, executable: Executable, namespace: str, home: Path) -> dict[str, Any]:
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


def environment(subject: Subject, variables: Mapping[str, Any]) -> dict[str, str]:
    assert subject.file
    return {name: expressions.as_text(value) for name, value in expressions.fill(subject.file.env, variables).items()}


def equip(sandbox: Sandbox, subject: Subject, executable: Executable, own: Mapping[str, Any] | None = None) -> None:
    """Gives the case's workspace the subject's environment, files and links. `own` has a controller's variables."""
    assert subject.file
    workspace = sandbox.workspace
    variables = variables_for(subject, executable, sandbox.namespace, workspace.home) | dict(own or {})
    # The steps' commands get the environment too, and they keep their own kubeconfig.
    workspace.env |= environment(subject, variables | {"kubeconfig": str(workspace.kubeconfig)})
    files, links = expressions.fill([subject.file.files, subject.file.links], variables)
    for name in (*files, *links):
        if leaves_its_folder(name):
            raise BadInput(f"{subject.name}: '{name}' is outside the case's home folder")
        (workspace.home / name).parent.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (workspace.home / name).write_text(expressions.as_text(text), "utf-8")
    for name in links:
        _link(workspace.home / name, executable)


def link_on_path(sandbox: Sandbox, name: str, executable: Executable) -> None:
    if executable.path.is_file():
        sandbox.workspace.add_plain_program(executable.path)
    _link(sandbox.workspace.bin / name, executable)


def _link(link: Path, executable: Executable) -> None:
    """Makes a way to start the executable. Through a symbolic link, a script would not find the files beside it."""
    link.unlink(missing_ok=True)  # after an upgrade, it leads to the earlier build
    if executable.is_own and os.access(executable.path, os.X_OK) and is_script(executable.path):
        link.write_text(f'#!/bin/sh\nexec {shlex.quote(str(executable.path))} "$@"\n', "utf-8")
        link.chmod(0o755)
    else:
        link.symlink_to(executable.path)


def _settings_for(subject: Subject, executable: Executable, command: list[str]) -> list[str]:
    """The words of the command, and the subject's variables and files, as they would be for this executable."""
    assert subject.file
    wanted = [*command, *subject.file.env.values(), *subject.file.files.values()]
    variables = variables_for(subject, executable, "", Path("/")) | _PLACEHOLDERS
    return list(map(expressions.as_text, expressions.fill(wanted, variables)))


def _is_passed_on(subject: Subject, executable: Executable, command: list[str]) -> bool:
    """Whether the subject's settings name the file, or would be different for another."""
    settings = _settings_for(subject, executable, command)
    if any(each.startswith("/") and os.path.realpath(each) == str(executable.path) for each in settings):
        return True
    return settings != _settings_for(subject, replace(executable, path=Path("/another/build")), command)


def command_uses(subject: Subject, process_name: str, build: Build) -> bool:
    """Whether a process's command can reach the build: by its path, by its version, or by a link to it."""
    assert subject.file
    own = build.path or subject.folder / subject.file.versions.get(build.value, "")
    executable = Executable((own / process_name if own.is_dir() else own).resolve(), build.value, "")
    process = subject.processes[process_name]
    command = [*process.command, *process.args]
    if _is_passed_on(subject, executable, command) or subject.file.links:
        return True
    settings = _settings_for(subject, executable, command)
    if build.version and settings != _settings_for(subject, replace(executable, version=NO_VERSION), command):
        return True
    return any(process_name in re.split(r"[\s;&|]", word) for word in command)  # it is on PATH under that name


def confirm_it_runs(sandbox: Sandbox, subject: Subject, executable: Executable, command: list[str]) -> None:
    """Allows no verdict unless the executable was started. One that is handed to an interpreter cannot be followed."""

    def confirm() -> None:
        if not sandbox.workspace.may_have_run(executable.path):
            raise Inconclusive(f"nothing started {executable.path}, so the outcome says nothing about this build")

    if not _is_passed_on(subject, executable, command):
        sandbox.health.confirm_later(confirm)
