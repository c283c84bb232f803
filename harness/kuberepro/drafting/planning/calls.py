"""Reads a command as a call of a tool that we ship, if it has a form that is known to stay inside the case."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.drafting.findings import Command, ShownFile
from kuberepro.drafting.reading import files, shell

KUBECTL_LIKE = ("kubectl", "oc")

# Reporters keep several versions side by side, as `./helm-3.14` or `helm4`.
_TOOL = re.compile(r"(?:.*/)?(kubectl|oc|helm|kustomize|terraform)(?:[-_.]?v?\d[\d._]*)?(?:\.exe)?")
_ELSEWHERE = re.compile(r"--?(?:kube-?config|(?:kube-)?context|cluster|server|s|kube-apiserver|(?:kube-)?token|repo)")
_READING = (
    "get",
    "describe",
    "explain",
    "logs",
    "events",
    "diff",
    "api-resources",
    "api-versions",
    "wait",
    "list",
    "ls",
)
_OFFLINE = ("kustomize", "template", "lint", "package", "show", "dep", "dependency", "process", "init", "validate")


class NotLive(Exception):
    """A command cannot become a live step. The message says why."""


@dataclass(eq=False)
class Argument:
    flag: str  # empty for a positional one
    value: str | None  # None for a switch
    is_path: bool = False


@dataclass
class Call:
    line: int
    tool: str
    verb: tuple[str, ...]
    arguments: list[Argument] = field(default_factory=list)
    folder: str = "."
    stdin: ShownFile | None = None
    takes_earlier_output: bool = False  # it is given what the call before it has printed

    @property
    def positional(self) -> list[Argument]:
        return [each for each in self.arguments if not each.flag]

    def flagged(self, *flags: str) -> list[Argument]:
        return [each for each in self.arguments if each.flag in flags]

    @property
    def words(self) -> list[str]:
        """A long flag is joined to its value, so that no tool can take the value for anything else."""
        words = [self.tool, *self.verb]
        for each in self.arguments:
            if each.flag == "--":
                words.append(each.value if each.value is not None else "--")
            elif each.flag and each.value is not None and (len(each.flag) > 2 or each.flag in _switches(self.tool)):
                words.append(f"{each.flag}={each.value}")
            else:
                words += [word for word in (each.flag or None, each.value) if word is not None]
        return words

    @property
    def wants_help(self) -> bool:
        return bool(self.flagged("-h", "--help"))

    @property
    def runs_in_folder(self) -> bool:
        """Whether it works on the current folder, and takes no path."""
        return self.tool == "terraform" or (self.tool == "kustomize" and self.verb[0] == "edit")

    @property
    def reaches_cluster(self) -> bool:
        if self.tool == "kustomize" or self.wants_help or self.flagged("--local"):
            return False
        if self.tool == "helm" and self.verb == ("create",):
            return False
        return self.verb[0] not in _OFFLINE or bool(self.flagged("--validate"))

    @property
    def needs_namespace(self) -> bool:
        """Whether a namespace that it names has to exist. A call that only prints an object may name any."""
        only_prints = any(each.value in ("client", "true", None) for each in self.flagged("--dry-run"))
        return self.reaches_cluster and not (
            only_prints and self.verb[0] in ("run", "create") and not self.flagged("-f")
        )

    @property
    def writes(self) -> bool:
        """Whether it may change what is in the cluster."""
        is_dry = any(each.value not in ("none", "false") for each in self.flagged("--dry-run"))
        is_reading = self.verb[0] in _READING or self.verb[-1] in (
            "status",
            "history",
            "can-i",
            "plan",
            "view-last-applied",
        )
        return self.reaches_cluster and not is_dry and not is_reading


@cache
def _forms() -> dict[str, Any]:
    return dict(documents.read(Path(__file__).with_name("forms.yaml"))[0])


def _switches(tool: str) -> list[str]:
    return str(_forms()[tool]["switches"]).split()


def tool_of(program: str) -> str | None:
    match = _TOOL.fullmatch("kubectl" if program == "k" else program[-200:])
    return match[1] if match else None


def calls_of(command: Command, parts: list[shell.Part]) -> list[Call]:
    """The calls of a command line, which are two for a Template that is piped on. Raises NotLive."""
    stdin, source = command.stdin, None
    if len(parts) == 2 and parts[1].joined_by == "|":
        source, parts = parts[0], parts[1:]
    part = parts[0]
    operators = [each.joined_by for each in parts[1:]]
    operators += [operator for operator, _ in part.redirections if operator not in ("<<", "<<-", "<<<")]
    if source and not tool_of(part.program):
        operators.insert(0, "|")
    if construct := next(iter(operators), None) or part.expansion:
        raise NotLive(f"it has a shell construct, {construct:.40}")
    call = _call(command, part)
    if (text := part.target("<<<")) is not None:
        stdin = ShownFile(command.line, command.output.start - 1, f"{text}\n")
    if source and not any(each.value == "-" for each in call.flagged("-f", "--filename", "--values")):
        raise NotLive("it has a shell construct, |")
    if source and tool_of(source.program) == "oc" and source.words[1:2] == ["process"] and not source.expansion:
        call.takes_earlier_output = True
        return [_call(command, source), call]
    call.stdin = _piped(command, source, call) if source else stdin
    return [call]


def _piped(command: Command, source: shell.Part, call: Call) -> ShownFile | None:
    """The text that `echo` or `cat` hands to the call. A file that `cat` reads becomes the call's argument."""
    if (text := files.echoed(source)) is not None and not source.redirections:
        return ShownFile(command.line, command.output.start - 1, text)
    if source.words == ["cat"] and command.stdin and len(source.redirections) == 1:
        return command.stdin
    if source.program != "cat" or len(source.words) != 2 or source.redirections or source.expansion:
        raise NotLive("it has a shell construct, |")
    for each in call.flagged("-f", "--filename", "--values"):
        each.value = source.words[1] if each.value == "-" else each.value
    return None


def _call(command: Command, part: shell.Part) -> Call:
    tool = tool_of(part.program)
    if not tool:
        raise NotLive(f"it begins with {part.program:.40}, and not with a tool that we ship")
    if any("://" in word for word in part.words):
        raise NotLive("it has a URL, and none is ever opened")
    if any(word in ("...", "…") or re.fullmatch(r"\[\w+\]", word) for word in part.words):
        raise NotLive("parts of it are left out")
    arguments = _arguments(tool, part.words[1:])
    positional = [each for each in arguments if not each.flag]
    verbs = _forms()[tool]["verbs"]
    candidates = (tuple(each.value or "" for each in positional[:count]) for count in (3, 2, 1))
    verb = next((each for each in candidates if " ".join(each) in verbs), None)
    # kubectl takes an unknown word after `create` for a plugin, too.
    if not verb or (verb == ("create",) and tool in KUBECTL_LIKE and len(positional) > 1):
        said = " ".join([tool, *(each.value or "" for each in positional[:2])])
        raise NotLive(f"'{said:.60}' is a plugin, or is not known to stay inside the case")
    if tool == "kubectl" and verb[0] in ("process", "new-project"):
        raise NotLive(f"'kubectl {verb[0]}' would be a plugin")
    # A verbose log has the tool's version in it, and so tells any two builds apart.
    arguments = [each for each in arguments if each.flag not in ("-v", "--v")]
    own = [each for each in arguments if not any(each is word for word in positional[: len(verb)])]
    call = Call(command.line, tool, verb, own, command.folder)
    _check_form(call, verbs[" ".join(verb)])
    return call


def _arguments(tool: str, words: list[str]) -> list[Argument]:
    form = _forms()[tool]
    values, paths = form["values"].split(), form["paths"].split()
    arguments: list[Argument] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--" and tool in KUBECTL_LIKE:  # the rest is a container's command
            return [*arguments, Argument("--", None), *(Argument("--", each) for each in remaining)]
        if not word.startswith("-") or word == "-":
            arguments.append(Argument("", word))
            continue
        flag, equals, value = word.partition("=")
        if tool != "terraform" and word[1] != "-" and len(flag) > 2 and word[:2] in (*values, *paths):
            flag, equals, value = word[:2], "=", word[2:]  # as in -oyaml
        if flag in _switches(tool):
            arguments.append(Argument(flag, value if equals else None))
        elif flag in values or flag in paths:
            value = value if equals else next(remaining, "--")
            if value.startswith("-") and value != "-" and (len(flag) == 2 or not equals):
                raise NotLive(f"{flag} has no value")
            arguments.append(Argument(flag, value, flag in paths))
        elif _ELSEWHERE.fullmatch(flag):
            raise NotLive(f"with {flag}, it names another kubeconfig, server or account")
        else:
            raise NotLive(f"{flag:.40} is not known to stay inside the case")
    return arguments


def _check_form(call: Call, fewest: int) -> None:
    """Raises NotLive for what the table of forms cannot say."""
    if call.wants_help:
        return
    has_files = bool(call.flagged("-f", "--filename", "-k", "--kustomize")) and call.tool in KUBECTL_LIKE
    needs_files = call.tool in KUBECTL_LIKE and call.verb in (
        ("apply",),
        ("create",),
        ("replace",),
        ("diff",),
        ("process",),
    )
    if (len(call.positional) < fewest or needs_files) and not has_files:
        raise NotLive("it lacks its arguments")
    if call.verb == ("logs",) and call.flagged("-f", "-p"):
        raise NotLive("it follows a log, or names its flags in a short form")
    if any(re.match(r"[\w-]*file\b", each.value or "") for each in call.flagged("-o", "--output")):
        raise NotLive("its output format is read from a file")
    namespaces = [each.value or "" for each in call.flagged("-n", "--namespace")]
    if call.writes and (call.flagged("-A", "--all-namespaces") or any(each.startswith("kube-") for each in namespaces)):
        raise NotLive("it changes namespaces that are not the case's")
