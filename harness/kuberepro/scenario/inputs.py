"""Every file that a scenario reads: its own, its subject's, and those of its builds."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kuberepro.scenario import expressions, manifests
from kuberepro.scenario.scenario import Scenario
from kuberepro.scenario.subject import Subject

_LARGEST_SCRIPT = 2**20


def inputs_of(scenario: Scenario) -> set[Path]:
    """Files and folders, both as they are named and with their links resolved."""
    named = [scenario.folder, *scenario.contents]
    source = scenario.subject.file.source if scenario.subject.file else None
    for build in (*scenario.proof, *scenario.other_builds.values()):
        if source and build.git_ref and not re.fullmatch("[0-9a-f]{7,64}", build.git_ref):
            named.append(scenario.subject.folder / source.git)  # a branch may have moved
        if build.value.startswith("/"):
            named += [Path(build.value), *files_of_program(Path(build.value))]
            named.append(scenario.folder / build.label)  # which may be a link that now leads elsewhere
    for subject in (scenario.subject, *(tool for tool, _ in scenario.tools.values())):
        named += _subject_inputs(subject)
    return {form for path in named for form in (path.resolve(), path.parent.resolve() / path.name)}


def files_of_program(program: Path) -> list[Path]:
    """The file itself. For a script, also the files beside it that it names, as a wrapper or an import does."""
    found: list[Path] = []
    waiting = [program]
    while waiting:
        path = waiting.pop()
        if path in found or path.name == "__pycache__":
            continue
        if path.is_dir():
            waiting += [each for each in path.iterdir() if not (each.is_symlink() and each.is_dir())]
        elif path.is_file():
            found.append(path)
            waiting += _named_in(path)
    return found


def _named_in(script: Path) -> Iterator[Path]:
    if script.stat().st_size > _LARGEST_SCRIPT or b"\0" in (content := script.read_bytes()):
        return
    if not content.startswith(b"#!") and script.suffix not in (".py", ".sh"):
        return
    text = content.decode(errors="replace")
    # A path, also the end of "$(dirname "$0")/../bin/manager", or a file name with an ending.
    for path in re.findall(r"[\w.+-]*(?:/[\w.+-]+)+|[\w+-]+(?:\.\w+)+", text):
        with suppress(OSError):
            if (named := script.parent / path.lstrip("/")).is_file():
                yield named.resolve()
    for module in re.findall(r"(?:^\s*from|^\s*import| -m)\s+(\w+)", text, re.MULTILINE):
        yield from (script.with_name(f"{module}.py"), script.with_name(module))


def _subject_inputs(subject: Subject) -> Iterator[Path]:
    file = subject.file
    if not file or not subject.path:
        return
    yield subject.path
    for entry in (*file.crds, *file.manifests):
        for name in [entry] if isinstance(entry, str) else [entry.chart, entry.values]:
            if isinstance(name, str):
                yield from _manifest_inputs(subject.folder, name)
    programs = [subject.folder / name for name in file.versions.values()]
    commands = (word for each in file.stand_ins.values() for word in each.command or [])
    words = (word for each in subject.processes.values() for word in (*each.command, *each.args))
    for value in (*words, *commands, *file.env.values(), *file.files.values()):
        with suppress(expressions.ExpressionError):  # it needs more than the folder, and so is no fixed file
            text = str(expressions.fill(value, {"folder": str(subject.folder)}))
            programs += map(Path, re.findall(rf"{re.escape(str(subject.folder))}/[^\s'\"]+", text))
    for program in programs:
        yield from (program, *files_of_program(program))


def _manifest_inputs(base: Path, entry: str) -> Iterator[Path]:
    """What an entry of `crds` or `manifests` may read. Of a glob or a computed path, that is its fixed folder."""
    if source := expressions.computed(entry):
        first_text = re.search(r"""["']/?([^"']*)""", source)
        entry = f"{first_text[1] if first_text else ''}*"
    waiting = [(base / re.sub(r"[^/]*[*?\[].*", "", entry)).resolve()]
    seen: set[Path] = set()
    while waiting:
        path = waiting.pop()
        if path in seen:
            continue
        seen.add(path)
        yield path
        for file in filter(Path.is_file, (path / name for name in manifests.KUSTOMIZATIONS)):
            words = re.findall(r"(?<![\w./-])[\w.][\w./-]*", re.sub("#.*", "", file.read_text("utf-8", "replace")))
            waiting += [(path / word).resolve() for word in words if len(word) < 250 and (path / word).exists()]
