"""The first stage: from a scenario's YAML to typed models. Later stages do not see the raw tree.

Each step and each check is parsed by itself, and a placeholder takes the place of a broken one. So the later stages can
still find the problems of the others.
"""

from typing import Any

from kuberepro.loading.problems import Problems, keys_of, unknown_key
from kuberepro.scenario.check import Check
from kuberepro.scenario.fields import Location, listed
from kuberepro.scenario.model import PAYLOAD_KEYS, STEP_LISTS, TO_FILL_IN, ScenarioFile
from kuberepro.scenario.step import Step
from kuberepro.steps import kinds

_CHECK_KEYS = ("wait", "until")


class BrokenStep(Step):
    """Stands for a step that could not be parsed. It keeps the id, which later steps may use."""


def parse_scenario(problems: Problems, tree: dict[str, Any]) -> ScenarioFile:
    """Keys that are faulty as a whole have their defaults, and are missing from the result's `model_fields_set`."""
    _find_unfilled(problems, (), tree)
    for section in STEP_LISTS:
        if isinstance(tree.get(section), list):
            tree[section] = [parse_step(problems, (section, index), each) for index, each in enumerate(tree[section])]
    if isinstance(tree.get("outcomes"), dict):
        outcomes = tree["outcomes"].items()
        tree["outcomes"] = {name: _parse_checks(problems, ("outcomes", name), each) for name, each in outcomes}
    fallback: dict[str, Any] = {"title": "", "outcomes": {}}
    if isinstance(tree.get("known"), dict):  # its outcomes' names can be checked even if a range is faulty
        fallback["known"] = {name: [] for name in tree["known"]}
    file = problems.parse(ScenarioFile, (), tree, fallback)
    assert file
    return file


def parse_step(problems: Problems, where: Location, tree: Any) -> Step:
    if not isinstance(tree, dict):
        problems.add(where, "a step must be a map")
        return BrokenStep()
    broken = BrokenStep(id=tree["id"] if isinstance(tree.get("id"), str) else None)
    kind = _kind_of(problems, where, tree)
    if not kind:
        return broken
    own_keys = keys_of(kind)
    for key in tree:
        if key not in own_keys:
            problems.add((*where, key), _foreign_key(key, kind))
    values = {key: value for key, value in tree.items() if key in own_keys}
    for key in _CHECK_KEYS:
        if values.get(key) is not None:
            values[key] = _parse_checks(problems, (*where, key), values[key])
    return problems.parse(kind, where, values) or broken


def _kind_of(problems: Problems, where: Location, tree: dict[str, Any]) -> type[Step] | None:
    present = [key for key in kinds.KEYS if tree.get(key) is not None]
    if len(present) == 1:
        return kinds.type_of(present[0])
    every_key = list(dict.fromkeys(key for each in kinds.KEYS for key in keys_of(kinds.type_of(each))))
    unknown = [key for key in tree if key not in every_key]
    for key in unknown:
        problems.add((*where, key), unknown_key(key, [*every_key, "use"]))
    if present or not unknown:
        found = " and ".join(present) or "none"
        problems.add(where, f"a step needs exactly one of {', '.join(kinds.KEYS)}; this has {found}")
    return None


def _foreign_key(key: str, kind: type[Step]) -> str:
    if users := [each for each in kinds.KEYS if key in keys_of(kinds.type_of(each))]:
        return f"'{key}' goes with {', '.join(users)}, not with {kind.key}"
    return unknown_key(key, keys_of(kind))


def _parse_checks(problems: Problems, where: Location, tree: Any) -> list[Check]:
    if tree == []:
        problems.add(where, f"'{where[-1]}' is empty")
        tree = "true"
    return [_parse_check(problems, (*where, index), each) for index, each in enumerate(listed(tree))]


def _parse_check(problems: Problems, where: Location, tree: Any) -> Check:
    if isinstance(tree, str):
        tree = {"that": tree}
    if isinstance(tree, dict) and tree.get("any") is not None:
        tree = tree | {"any": _parse_checks(problems, (*where, "any"), tree["any"])}
    return problems.parse(Check, where, tree) or Check.model_validate({"that": "true"})


def _find_unfilled(problems: Problems, where: Location, tree: Any) -> None:
    if isinstance(tree, str) and tree.startswith(TO_FILL_IN):
        problems.add(where, f"still to be filled in: {tree}")
    elif isinstance(tree, dict | list):
        for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
            if key not in PAYLOAD_KEYS:
                _find_unfilled(problems, (*where, key), item)
