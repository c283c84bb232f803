"""Writing, locking and measuring files."""

import fcntl
import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kuberepro.base.waiting import until


def write_whole(file: Path, content: str | bytes) -> Path:
    """A reader finds the old content or the new, and a failure leaves nothing behind."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        return partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def leaves_its_folder(name: str) -> bool:
    return Path(name).is_absolute() or ".." in Path(name).parts


def is_circular(folder: Path) -> bool:
    """Whether it is a link to a folder above it."""
    return folder.is_symlink() and any(above.resolve() == folder.resolve() for above in folder.parents)


@contextmanager
def locked(file: Path, timeout: float = float("inf"), *, shared: bool = False) -> Iterator[bool]:
    """Holds a lock between processes. Yields False if it was not had within the timeout."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w") as handle:

        def take() -> bool:
            with suppress(BlockingIOError):
                fcntl.flock(handle, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
                return True
            return False

        yield bool(until(take, timeout, pause=0.05))


def size_of(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a download in progress removes files
            total += path.lstat().st_size
    return total


def digest(file: Path) -> str:
    with file.open("rb") as stream:
        return f"sha256:{hashlib.file_digest(stream, 'sha256').hexdigest()}"


def is_script(program: Path) -> bool:
    """Whether the file begins with #!."""
    with program.open("rb") as file:
        return file.read(2) == b"#!"
