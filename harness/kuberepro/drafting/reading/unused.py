"""Names what looks like part of the reproduction among the lines that held no manifest."""

import re
from collections.abc import Iterator
from itertools import groupby

from kuberepro.drafting.findings import Command, Note, Reason
from kuberepro.drafting.reading import syntax

_RUN_TOGETHER = re.compile(r"\bapiVersion: \S{1,100} .{0,200}?\b(?:kind|metadata): |\bkind: \w{1,100} apiVersion: ")
_UNREAD = re.compile(r"(?m)(?<![^\s+-])\"?apiVersion\"?: \"?[\w./-]{1,100}+\"?$")
_DESCRIBED = re.compile(r"(?<!\S)Name:\s++\S{1,253}+\s++(?:Namespace|Labels|Roles|Priority|CreationTimestamp):")
_FETCHED = re.compile(r"""(?:(?<!\S)(?:-[fk]|--filename)[ =]["']?|\b(?:curl|wget) (?:-\w{1,9} ){0,4})https?://""")

_COMMAND = re.compile(
    r"\b(?:kubectl|oc|helm|kustomize|terraform)(?: -\S{1,80}(?: [\w-]{1,63})?){0,3} (?:apply|build|create|delete"
    r"|describe|patch|edit|replace|scale|label|annotate|set|rollout|run|expose|drain|taint|process|install|upgrade"
    r"|rollback|uninstall|template|lint|plan|destroy)\b"
)


def notes(lines: list[str], commands: list[Command]) -> Iterator[Note]:
    text = "\n".join(lines)
    typed = {line for each in commands for line in range(each.line, max(each.output.stop, each.line + 1))}
    for number, words in enumerate(lines, 1):
        if number not in typed and not words.startswith("# ") and (mention := _COMMAND.search(words[:2000])):
            yield Note(number, f"{mention[0]}: the command is only mentioned, so add a step for it if the bug needs it")
    for pattern, note in (
        (_RUN_TOGETHER, f"YAML on one line: {Reason.FLATTENED}"),
        (_UNREAD, "YAML: it has line numbers, the marks of a diff or quoted keys"),
        (_DESCRIBED, f"a listing: {Reason.DESCRIBED}"),
        (_FETCHED, "a URL: none is ever opened, so download the file yourself if the bug needs it"),
    ):
        line, counted = 1, 0
        for match in pattern.finditer(text):
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            yield Note(line, note)
    for is_yaml, group in groupby(enumerate(lines, 1), lambda each: _is_yaml(each[1].strip())):
        if is_yaml and len(run := list(group)) > 1 and any(":" in line for _, line in run):
            if all(line.lstrip().startswith("-") for _, line in run):
                continue
            flat = len({syntax.indentation(line) for _, line in run}) == 1 and run[0][1].rstrip().endswith(":")
            yield Note(run[0][0], f"YAML: {Reason.FLATTENED if flat else Reason.FRAGMENT}")


def _is_yaml(text: str) -> bool:
    dashes, key, value = syntax.entry(text)
    return bool(syntax.FIELD_NAME.fullmatch(key) or (dashes and not key and " " not in value))
