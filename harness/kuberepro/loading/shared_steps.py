"""Replaces each `use` step by the steps of its file, and remembers where every step was written."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, BadInput, suggestion
from kuberepro.loading.binding import Binding, with_new_ids
from kuberepro.loading.problems import Origin, Problems
from kuberepro.scenario import contents, expressions, manifests
from kuberepro.scenario.fields import Location, listed
from kuberepro.scenario.model import PAYLOAD_KEYS
from kuberepro.scenario.sharing import SharedFile, Use

MAX_STEPS = 1000

_MANIFEST_KEYS = ("create", "apply", "delete")
_PATH_KEYS = ("process", "serve", "copy", "dir")
_TAKES_A_FILE = re.compile(r"-[fk]|-[\w-]*(?:file|filename|values|kustomize|dir|cert|key|config)")


@dataclass(frozen=True)
class _Step:
    tree: Any
    origin: Origin


class SharedSteps:
    """`files` collects what has been read, each as a path from the scenario's folder."""

    def __init__(self, problems: Problems, matrix: Binding | None) -> None:
        self.files: list[str] = []
        self._problems = problems
        self._matrix = matrix
        self._folder = problems.file.parent
        self._count = 0

    def expand(self, section: str, steps: list[Any]) -> list[Any]:
        """The scenario's `steps` or `cleanup`, with no `use` left. Its problems then know where each step is from."""
        problems = self._problems
        expanded = self._expand(steps, Origin(problems.file, problems.tree, (section,)), [problems.file.resolve()])
        problems.origins |= {(section, index): each.origin for index, each in enumerate(expanded)}
        return [each.tree for each in expanded]

    def _expand(self, steps: list[Any], origin: Origin, open_files: list[Path]) -> list[_Step]:
        expanded = []
        for index, tree in enumerate(steps):
            step = _Step(tree, replace(origin, where=(*origin.where, index)))
            self._count += 1
            if len(open_files) > 1 and self._count > MAX_STEPS:
                raise BadFiles([step.origin.problem((), f"this makes more than the limit of {MAX_STEPS:,} steps")])
            expanded += self._used(step, open_files) if isinstance(tree, dict) and "use" in tree else [step]
        return expanded

    def _used(self, step: _Step, open_files: list[Path]) -> list[_Step]:
        found = self._problems.found
        use = Problems(step.origin.file, step.tree, found, step.origin).parse(Use, (), step.tree)
        if not use:
            return []
        path = Path(os.path.normpath(step.origin.file.parent.resolve() / use.use))
        if flaw := self._why_unusable(use.use, path, open_files):
            found.append(step.origin.problem(("use",), flaw))
            return []
        self.files.append(self._name_of(path))
        whole = Origin(path, None, (), (step.origin.place(), *step.origin.used_by))
        if not (read := self._read(whole)):
            return []
        shared, whole = read
        origin = replace(whole, where=("steps",))
        defaults = {key: value for key, value in shared.params.items() if key not in use.with_}
        own = [self._rebased(_with_default_paths(each, defaults), path.parent) for each in shared.steps]
        if self._matrix:
            own = self._matrix.apply(own, partial(self._report, origin))
        steps = self._expand(own, origin, [*open_files, path.resolve()])
        return self._with_arguments(steps, use, shared, step.origin)

    def _why_unusable(self, name: str, path: Path, open_files: list[Path]) -> str | None:
        if expressions.computed(name):
            return "'use' takes the name of a file, which only the matrix can vary"
        if Path(name).is_absolute() or not contents.is_in_project(self._folder, self._name_of(path)):
            return f"'{name}' is not a relative path inside the project, which is {contents.project_of(self._folder)}"
        if len(name) <= 250 and path.is_dir():
            return f"'{name}' is a folder, and 'use' takes a file of steps"
        if "\n" in name or len(name) > 250 or not path.is_file():
            beside = (str(Path(name).parent / each.name) for each in path.parent.glob("*.*"))
            return f"there is no file '{name}'{suggestion(name, beside)}"
        if path.resolve() in open_files:
            cycle = [*open_files[open_files.index(path.resolve()) :], path]
            return f"these files use each other in a cycle: {' uses '.join(each.name for each in cycle)}"
        return None

    def _read(self, whole: Origin) -> tuple[SharedFile, Origin] | None:
        found = self._problems.found
        try:
            tree = Problems.of_file(whole.file, {*PAYLOAD_KEYS, "params"}, found).tree
        except BadFiles as error:
            found += [whole.with_users(each) for each in error.problems]
            return None
        whole = replace(whole, tree=tree)
        shared = Problems(whole.file, tree, found, whole).parse(SharedFile, (), tree)
        return (shared, whole) if shared else None

    def _with_arguments(self, steps: list[_Step], use: Use, shared: SharedFile, origin: Origin) -> list[_Step]:
        """The steps with the ids, values, name and condition that the `use` step gives them."""
        params = Binding("params", shared.params | use.with_)
        ids = [
            each.tree["id"] for each in steps if isinstance(each.tree, dict) and isinstance(each.tree.get("id"), str)
        ]
        finished = []
        for step in steps:
            tree = with_new_ids(step.tree, {each: f"{use.id}_{each}" for each in ids}) if use.id else step.tree
            tree = params.apply(tree, partial(self._report, step.origin))
            if isinstance(tree, dict) and use.when:
                tree["when"] = f"({use.when}) && ({tree['when']})" if tree.get("when") else use.when
            if isinstance(tree, dict) and use.name:
                tree["name"] = f"{use.name}: {tree['name']}" if tree.get("name") else use.name
            finished.append(_Step(tree, step.origin))
        taken = {*params.used, *shared.params}
        for key in use.with_.keys() - taken if steps else ():
            self._report(origin, ("with", key), f"{use.use} does not read params.{key}{suggestion(key, taken)}")
        return finished

    def _report(self, origin: Origin, where: Location, message: str) -> None:
        self._problems.found.append(origin.problem(where, message))

    def _name_of(self, path: Path) -> str:
        return os.path.relpath(path, self._folder.resolve())

    def _rebased(self, step: Any, base: Path) -> Any:
        """A shared step as the scenario would have to write it, since its paths start from its own folder."""
        if not isinstance(step, dict) or "use" in step:
            return step
        step = dict(step)
        for key in _MANIFEST_KEYS:
            if step.get(key):
                step[key] = [self._manifest_item(item, base, key) for item in listed(step[key])]
        if "patch" in step and _is_literal(step.get("with")):
            step["with"] = self._patch(step["with"], base)
        for key in _PATH_KEYS:
            if _is_literal(step.get(key)):
                step[key] = self._name_of(base / step[key])
        if isinstance(server := step.get("serve"), dict) and _is_literal(server.get("folder")):
            step["serve"] = server | {"folder": self._name_of(base / server["folder"])}
        if "dir" in step:  # the command's arguments start from there
            return step
        if isinstance(step.get("run"), list):
            step["run"] = self._arguments(step["run"], base)
        elif _is_literal(step.get("run")):
            with suppress(ValueError):  # its quotes do not match, which parsing will say
                words = shlex.split(step["run"])
                if (moved := self._arguments(words, base)) != words:
                    step["run"] = moved
        return step

    def _manifest_item(self, item: Any, base: Path, key: str) -> Any:
        """Manifests that have expressions are written into the step, so that they see its `params`."""
        if not _is_literal(item) or len(item) > 250 or Path(item).is_absolute():
            return item
        if key == "delete" and "/" in item and not (base / item).exists():  # KIND/NAME
            return item
        name = self._name_of(base / item)
        with suppress(BadInput):  # the next stage reports it
            objects = manifests.read_all(base / item) if contents.is_in_project(self._folder, name) else []
            if any(expressions.find_computed(objects)):
                self.files.append(name)
                return objects[::-1] if key == "delete" and (base / item).is_dir() else objects
        return name

    def _patch(self, item: str, base: Path) -> Any:
        name = self._name_of(base / item)
        with suppress(BadFiles):
            trees = documents.read(base / item) if contents.is_in_project(self._folder, name) else []
            if len(trees) == 1 and any(expressions.find_computed(trees)):
                self.files.append(name)
                return trees[0]
        return name

    def _arguments(self, words: list[Any], base: Path) -> list[Any]:
        return [self._argument(word, str(previous), base) for previous, word in pairwise(["", *words])]

    def _argument(self, word: Any, previous: str, base: Path) -> Any:
        """An argument with a dot or a slash that names a file beside the shared one means that file."""
        if not _is_literal(word):
            return word
        before, equals, path = word.rpartition("=")
        if equals and not _TAKES_A_FILE.fullmatch(before.partition("=")[0] if word[0] == "-" else previous):
            return word
        if not re.search(r"[./]", path) or len(path) > 250 or Path(path).is_absolute() or not (base / path).exists():
            return word
        name = self._name_of(base / path)
        self.files.append(name)
        return f"{before}{equals}{name if name.startswith('.') else f'./{name}'}"


def _with_default_paths(step: Any, defaults: dict[str, Any]) -> Any:
    """A path that is a default of `params` was written in the shared file, so it has to start from there too."""

    def filled(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(filled, value))
        name = re.fullmatch(r"\s*params\.(\w+)\s*", expressions.computed(value) or "")
        return defaults[name[1]] if name and _is_literal(defaults.get(name[1])) else value

    if not isinstance(step, dict) or "use" in step:
        return step
    keys = (*_MANIFEST_KEYS, *_PATH_KEYS, "with", *(["run"] if isinstance(step.get("run"), list) else []))
    return step | {key: filled(step[key]) for key in keys if key in step}


def _is_literal(value: Any) -> bool:
    """Whether it is text that could be a file's name."""
    return isinstance(value, str) and not expressions.computed(value) and "\n" not in value and "\0" not in value
