"""Writes a draft's files: YAML that reads back as the same values, into a folder that had nothing to lose."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml

from kuberepro.base import scalars
from kuberepro.base.errors import BadInput


class OnOneLine(list[str]):
    """A list that is written in brackets."""


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    try:
        # PyYAML would leave `y`, `1e3` and `0o644` bare, and kubectl reads those as a boolean and numbers.
        stays_text = isinstance(scalars.resolve(text), str)
    except ValueError:
        stays_text = False
    style = '"' if not stays_text or not text.replace("\n", "").isprintable() else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(
    OnOneLine, lambda dumper, words: dumper.represent_sequence("tag:yaml.org,2002:seq", words, True)
)


def dump(tree: Any) -> str:
    return yaml.dump(tree, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def require_room(folder: Path) -> None:
    if folder.is_symlink() and not folder.exists():
        raise BadInput(f"{folder} is a broken link; give --out a new or empty folder")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInput(f"{folder} already exists, and draft never overwrites; give --out a new or empty folder")


def write(folder: Path, files: dict[str, str]) -> None:
    """Writes all the files or, after an error or an interrupt, none."""
    require_room(folder)
    try:
        with ExitStack() as undo:
            for name, text in files.items():
                file = folder / name
                for each in reversed(file.parents):
                    if not each.is_dir():
                        each.mkdir()
                        undo.callback(each.rmdir)
                with file.open("x", encoding="utf-8", newline="\n") as stream:
                    undo.callback(file.unlink)
                    stream.write(text)
            undo.pop_all()
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or folder}: {error.strerror}") from error
