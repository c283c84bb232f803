"""Which metrics a check can possibly depend on.

An API server has more samples than CEL will go through, so the others are left out. That is done only where it cannot
change the answer.
"""

import re

from kuberepro.engine.checks import item_patterns
from kuberepro.scenario.check import Check
from kuberepro.scenario.expressions import STRING_LITERAL, computed

_BY_NAME = re.compile(
    r"""items\s*\.\s*(?:exists|exists_one|filter)\(\s*(\w+)\s*,\s*\1\.name
        (?:\s*==\s*(["'])([\w:]+)\2 | \.startsWith\((["'])([\w:]+)\4\))
        \s*(?=&&|\))""",
    re.VERBOSE,
)


def needed_by(check: Check) -> list[str] | None:
    """The beginnings of the names of the samples that matter, or None if any may."""
    prefixes = []
    for pattern in item_patterns(check.like) if check.like is not None else []:
        name = pattern.get("name") if isinstance(pattern, dict) else None
        if not isinstance(name, str) or computed(name):
            return None
        prefixes.append(name)
    source = check.that or ""
    for use in re.finditer(r"\bitems\b", source):
        selection = _BY_NAME.match(source, use.start())
        if not selection or _has_an_alternative(source[selection.end() :]):
            return None
        prefixes.append(selection[3] or selection[5])
    return prefixes or None


def _has_an_alternative(rest: str) -> bool:
    """Whether the rest of a condition, up to the bracket that closes it, could make it true for another name."""
    depth = 0
    for character in STRING_LITERAL.sub('""', rest):
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        if depth < 0:
            return False
        if depth == 0 and character in "|?":
            return True
    return True
