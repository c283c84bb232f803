"""Takes files out of a container image, with crane and no container engine.

crane checks each manifest and layer against its digest, and finds credentials as Docker does. We never see them.
"""

import json
import os
import posixpath
import re
import shutil
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kuberepro.base import processes
from kuberepro.base.errors import BadInput
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store

_PLATFORM = f"{packages.SYSTEM}/{packages.ARCHITECTURE}"
_PULL_SECONDS = 1800
_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_MOST_LINKS = 40


@dataclass(frozen=True)
class Contents:
    """What was taken from an image."""

    files: list[str]  # by path from the folder that they were put in
    arguments: list[str]  # those that follow the entry point
    env: dict[str, str]


def _crane(store: Store, what: str, *arguments: str | Path) -> str:
    return processes.run(what, [packages.helper(store, "crane", "crane"), *arguments], _PULL_SECONDS).strip()


def repository_of(reference: str) -> str:
    """The reference without its tag and its digest."""
    folder, slash, name = reference.partition("@")[0].rpartition("/")
    return f"{folder}{slash}{name.partition(':')[0]}"


def mirrored(reference: str) -> str:
    """The reference in the user's mirror of all registries, if they have named one."""
    mirror = os.environ.get("KUBEREPRO_REGISTRY_MIRROR")
    if not mirror or reference.startswith("/"):
        return reference
    host, slash, path = reference.partition("/")
    has_host = slash and (re.search("[.:]", host) or host == "localhost")
    return f"{mirror.rpartition('://')[2].rstrip('/')}/{path if has_host else reference}"


def save_part(store: Store, kind: str, reference: str, file: Path) -> None:
    """Saves one `manifest` or `blob`, byte for byte."""
    crane = packages.helper(store, "crane", "crane")
    argv: processes.Argv = ["sh", "-c", 'exec "$0" "$1" -- "$2" > "$3"', crane, kind, reference, file]
    processes.run(f"pulling {reference}", argv, _PULL_SECONDS)


def digest_of(store: Store, reference: str) -> str:
    """What the reference points to now."""
    return reference.partition("@")[2] or _crane(store, f"looking up {reference}", "digest", "--", reference)


def tags_of(store: Store, repository: str) -> list[str]:
    return _crane(store, f"listing {repository}", "ls", "--", repository).split()


def pull(store: Store, reference: str, archive: Path) -> None:
    """Saves the image as `docker save` would. Of an image for several platforms, it takes this machine's."""
    index = json.loads(_crane(store, f"pulling {reference}", "manifest", "--", reference))
    platforms = [_platform_in(each.get("platform", {})) for each in index.get("manifests", [])]
    if platforms and _PLATFORM not in platforms:
        raise _wrong_platform(reference, platforms)
    _crane(store, f"pulling {reference}", "pull", f"--platform={_PLATFORM}", "--", reference, archive)


def extract(store: Store, name: str, archive: Path, wanted: Sequence[str | None], target: Path) -> Contents:
    """Copies executables from an image's archive. Each is a path, a name on PATH, or None for the entry point."""
    flat = target / "filesystem.tar"
    config = _config_of(name, archive)
    if _platform_in(config) != _PLATFORM:
        raise _wrong_platform(name, [_platform_in(config)])
    settings = config.get("config") or {}
    start = [*(settings.get("Entrypoint") or []), *(settings.get("Cmd") or [])]
    crane = packages.helper(store, "crane", "crane")
    try:
        export: processes.Argv = ["sh", "-c", 'exec "$0" export - "$1" < "$2"', crane, flat, archive]
        processes.run(f"unpacking {name}", export, _PULL_SECONDS)
        with tarfile.open(flat) as tar:
            members = _members_of(name, tar)
            files = []
            for number, program in enumerate(each or next(iter(start), "") for each in wanted):
                if not program:
                    raise BadInput(f"{name} has no entry point; name its 'executable' in the subject file")
                files.append(f"{number}/{posixpath.basename(program)}")
                _copy(tar, _find(name, members, program, settings), target / files[-1])
    finally:
        flat.unlink(missing_ok=True)
    return Contents(files, start[1:], _variables_in(settings))


def _variables_in(settings: dict[str, Any]) -> dict[str, str]:
    return dict(each.partition("=")[::2] for each in settings.get("Env") or [])


def _platform_in(settings: dict[str, Any]) -> str:
    return f"{settings.get('os') or 'unknown'}/{settings.get('architecture') or 'unknown'}"


def _wrong_platform(name: str, platforms: list[str]) -> BadInput:
    built_for = ", ".join(dict.fromkeys(each for each in platforms if each != "unknown/unknown")) or "no known platform"
    return BadInput(f"{name} is an image for {built_for}, and its executable would have to run here, on {_PLATFORM}")


def _config_of(name: str, archive: Path) -> dict[str, Any]:
    try:
        with tarfile.open(archive) as tar:
            _members_of(name, tar)
            (entry,) = _json_in(tar, "manifest.json")
            return dict(_json_in(tar, entry["Config"]))
    except (tarfile.TarError, EOFError, KeyError, ValueError, TypeError) as error:
        raise BadInput(f"{name} must hold one image, as `docker save` writes it") from error


def _json_in(tar: tarfile.TarFile, name: str) -> Any:
    stream = tar.extractfile(name)
    return json.load(stream) if stream else None


def _members_of(name: str, tar: tarfile.TarFile) -> dict[str, tarfile.TarInfo]:
    """By absolute path. Raises BadInput if any lies outside the archive's root."""
    members = {}
    for member in tar:
        if posixpath.normpath(member.name).split("/")[0] == "..":
            raise BadInput(f"{name} has a path that leaves its folder: {member.name}")
        members[posixpath.normpath(f"/{member.name.lstrip('/')}")] = member
    return members


def _find(name: str, members: dict[str, tarfile.TarInfo], program: str, settings: dict[str, Any]) -> tarfile.TarInfo:
    folders = [settings.get("WorkingDir") or "/", "/"]
    if "/" not in program:
        folders = [*_variables_in(settings).get("PATH", _DEFAULT_PATH).split(":"), *folders]
    for folder in folders:
        member = members.get(_follow_links(members, posixpath.join("/", folder, program)))
        if member and member.isfile():
            return member
    raise BadInput(f"{name} has no file {program}")


def _follow_links(members: dict[str, tarfile.TarInfo], path: str) -> str:
    """The path without links, which are followed inside the image and never on this machine."""
    resolved, parts, followed = "/", path.split("/"), 0
    while parts and followed < _MOST_LINKS:
        step = posixpath.normpath(posixpath.join(resolved, parts.pop(0)))
        member = members.get(step)
        if member and (member.issym() or member.islnk()):
            resolved = "/" if member.islnk() or member.linkname.startswith("/") else resolved
            parts, followed = [*member.linkname.split("/"), *parts], followed + 1
        else:
            resolved = step
    return "" if parts else resolved


def _copy(tar: tarfile.TarFile, member: tarfile.TarInfo, file: Path) -> None:
    file.parent.mkdir()
    stream = tar.extractfile(member)
    assert stream
    with file.open("wb") as output:
        shutil.copyfileobj(stream, output)
    file.chmod(0o755)
