"""Finding and selecting scenarios."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from kuberepro.base import locations
from kuberepro.base.errors import BadFiles, BadInput, Problem, suggestion
from kuberepro.base.files import is_circular
from kuberepro.loading.loader import Loader
from kuberepro.scenario.scenario import Scenario

Words = str | Sequence[str]  # an option that may be repeated

_COMBINATION = re.compile(r"@\w+=[^/@]*$")


def as_list(words: Words) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def absolute(path: Path) -> Path:
    """The path with its links kept, so that a linked scenario belongs to the project that links to it."""
    return path.resolve() if ".." in path.parts else path.absolute()


def below(folder: Path) -> list[Path]:
    """Every scenario file in or below the folder, also behind links. A link that leads nowhere is an error."""
    found: list[Path] = []
    for parent, children, files in os.walk(absolute(folder), followlinks=True):
        here = [Path(parent, name) for name in locations.SCENARIO_FILES if name in files]
        if len(here) > 1:
            raise BadFiles([Problem(here[1], 1, f"{here[0].name} is in the same folder; keep one of them")])
        inside_scenario = any(Path(parent).is_relative_to(each.parent) for each in (*found[-1:], *here))
        for link in (Path(parent, name) for name in files if not name.startswith(".") and not inside_scenario):
            if not link.exists():
                raise BadFiles([Problem(link, 1, f"is a link to {link.readlink()}, which does not exist")])
        found += here
        children[:] = sorted(
            child for child in children if not child.startswith(".") and not is_circular(Path(parent, child))
        )
    return found


def find(wanted: Sequence[str] = ()) -> list[Path]:
    """Each of `wanted` is a path, a folder's name or a glob of names. The default is ./scenarios, else the catalog."""
    roots = [root for root in (Path("scenarios"), locations.CATALOG) if root.is_dir()]
    if not wanted:
        wanted = [str(roots[0])]
    known: list[list[Path]] = []
    found: list[Path] = []
    for text in wanted:
        path = Path(text)
        matches = [absolute(path)] if path.is_file() else below(path) if path.is_dir() else []
        if not matches:
            known = known or [below(root) for root in roots]
            named = ([file for file in files if fnmatch.fnmatchcase(file.parent.name, text)] for files in known)
            matches = next(filter(None, named), [])
        if not matches:
            names = [file.parent.name for files in known for file in files]
            what = f"no scenario.yaml in or below {text}" if path.is_dir() else f"no scenario '{text}'"
            raise BadInput(f"there is {what}{suggestion(path.name, names)}")
        found += matches
    unique: dict[tuple[str, Path], Path] = {}
    for file in found:
        unique.setdefault((file.parent.name, file.parent.resolve() / file.name), file)
    return list(unique.values())


def load_all(files: Iterable[Path]) -> list[Scenario]:
    loader = Loader()
    scenarios: list[Scenario] = []
    folders: dict[str, Path] = {}
    problems: list[Problem] = []
    for file in files:
        try:
            scenarios += loader.load(file)
        except BadFiles as error:
            problems += error.problems
            continue
        if first := folders.get(file.parent.name):
            problems.append(Problem(file, 1, f"results go by the folder's name, and {first} has the same"))
        folders.setdefault(file.parent.name, file.parent)
    if problems:
        raise BadFiles(problems)
    return scenarios


def _load_wanted(wanted: list[str]) -> list[Scenario]:
    """`NAME@size=5` stands for those combinations of a scenario's matrix that have this value."""
    narrowed = [text for text in wanted if _COMBINATION.search(text) and not Path(text).exists()]
    if not narrowed:
        return load_all(find(wanted))
    scenarios = load_all(find([text.rpartition("@")[0] if text in narrowed else text for text in wanted]))
    chosen = set()
    for text in wanted:
        name, _, values = text.rpartition("@") if text in narrowed else (text, "", "")
        folders, pairs = {file.parent.name for file in find([name])}, set(filter(None, values.split(",")))
        named = [each for each in scenarios if each.folder.name in folders]
        matching = [each for each in named if pairs <= set(each.combination.split(","))]
        if not matching:
            raise BadInput(f"there is no scenario '{text}'; there is {', '.join(each.name for each in named[:20])}")
        chosen.update(matching)
    return [each for each in scenarios if each in chosen]


def select(
    wanted: Sequence[str | Path] = (), *, subject: Words = (), tag: Words = (), area: Words = ()
) -> list[Scenario]:
    """The scenarios that have one of the subjects, one of the tags and one of the areas, where any are given."""
    scenarios = _load_wanted([str(each) for each in wanted])
    labels = {
        each: {"subject": {each.subject.name}, "tag": set(each.file.tags), "area": {each.area}} for each in scenarios
    }
    for label, asked in (("subject", as_list(subject)), ("tag", as_list(tag)), ("area", as_list(area))):
        there = {word for each in labels.values() for word in each[label]}
        for word in set(asked) - there:
            raise BadInput(f"no scenario has the {label} '{word}'{suggestion(word, there)}")
        scenarios = [each for each in scenarios if not asked or not labels[each][label].isdisjoint(asked)]
    return scenarios
