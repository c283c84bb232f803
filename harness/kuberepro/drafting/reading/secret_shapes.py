"""Finds secrets in text that cannot be read as objects: prose, commands, templates and Terraform."""

import base64
import re
from collections.abc import Iterator

from kuberepro.base.redaction import REDACTED

ENCODED = base64.b64encode(REDACTED.encode()).decode()
_WORD = (
    r"(?:pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd)|secret|token|credentials?|key-data|"
    r"(?:api|access|secret|private|license|account|encryption|signing)[-_.]?key)"
)
SECRET_KEY = re.compile(rf"(?i){_WORD}(?:[-_](?:base|id|value|hash|prod|b64|base64|\d+))?$")
# These name a Secret, and do not hold one.
NAMING_KEY = re.compile(
    r"^secret(?:Key)?$|/.*secret$|(?i:existing|pull|tls|auth|cert|ca|credentials?|password|token|key)(?:Secret|-secret)$"
)
NO_SECRET = re.compile(
    rf"(?is)|true|false|yes|no|none|null|\$.*|/[\w./-]*|\{{\{{.*|(?:var|local|data)\.\w.*|{REDACTED}|{ENCODED}"
)
_ASSIGNED = re.compile(
    rf"""(?i)(?P<key>{_WORD})\\?["']?(?: ?= ?|: ++|:(?=\\?"))\\?["']?(?P<value>[^\s"',;&\\<{{\[|>]++)"""
)
_SHAPED = re.compile(
    r"""(?x) ://[^\s/:@]{0,100}+:(?P<in_url>[^\s/@]{1,200}+)@
           | (?i:Authorization:\ (?:Basic|Bearer|token)\ )(?P<header>[^\s"']++)
           | --(?:token|password|certificate-key|docker-password)\ (?P<argument>[^\s"'-][^\s"']*+)
           | (?:[Pp]assword|[Tt]oken)\ (?:is\ |was\ )?["'`]?(?P<in_prose>(?=\S{0,40}\d)[^\s"'`,]{7,}\w)
           | \blogin\ [^\n]{0,200}?(?<=\ )-p[=\ ]?["']?(?P<login>[^\s"']++)
           | (?<=\ )(?:-u|--user)[=\ ]["']?[^\s:"']{1,100}+:(?P<user>[^\s:"']++)(?!:)
           | <(?i:password|token|secret)>(?P<element>[^<\s]{1,200}+)</
           | (?P<aws>A[KS]IA[A-Z0-9]{16}) | (?P<forge>(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-)[\w-]{20,}+)"""
)
_QUOTED = re.compile(rf"""(?i)(?P<key>{_WORD}) ?= ?(["'])(?P<value>[^\n"']{{1,200}}+)\2""")
# The value comes after a name that says what it is, as in an environment variable or a Terraform variable.
_BY_NAME = re.compile(
    rf"""(?i)(?:name"? *+[=:] *+"?|variable ")[\w.-]{{0,60}}?{_WORD}["']?[\s,{{][^}}]{{0,200}}?"""
    r"""\b(?:value|default)"? *+[=:] *+"?(?P<value>[^\s"',{}]++)"""
)
_ABOUT_A_SECRET = re.compile(r"\b(?i:secrets?)\b(?:[^\n\\]|\\\n?){0,4000}+")
_IN_A_COMMAND = re.compile(r"""--from-literal[= ]["']?[\w.-]{1,253}+=(?P<value>"[^"]*+"|'[^']*+'|[^\s"']++)""")
_INTO_A_FILE = re.compile(r"""\becho (?:-\w{1,2} )?["']?(?P<value>[^\s"'>]++)["']? ?> ?(?P<file>\S{1,200})""")
_PATCHED = re.compile(
    r"""path\W{1,5}/(?P<field>data|stringData)/[^\s,]{1,253}+[\s,]{1,40}+\W{0,2}value\W{1,5}+(?P<value>[^\s"'\\}]++)"""
)
_IN_BRACES = re.compile(r"""\b(?P<field>data|stringData|binary_data)\\?"? *+[:=] *+\{(?!\{)(?P<pairs>[^{}]*+)""")
_BRACED_VALUE = re.compile(r"""([:=]\s*+\\?")(?!\$)[^"\\]++""")
_INDENTED = re.compile(
    r"(?m)^(?P<margin> *+)(?P<field>data|stringData): *+\n(?P<lines>(?:(?:(?P=margin) [^\n]*+|\{\{[^\n]*+)?\n)*+)"
)
_PLAIN_LINE = re.compile(r"(?m)^(?![^\n]*\{\{)( ++(?:[\w.-]++:(?: ++|$))?+)(?![|>#])(\S.*)")
_DOCUMENT = re.compile(r"(?m)(?=^(?:---|resource |data \"))")
_A_SECRET = re.compile(r"kind\W{1,8}Secret\b|kubernetes_secret|\bsecrets?[ /]")


def is_named_like_a_secret(file: str) -> bool:
    stem, _, ending = file.rpartition("/")[2].partition(".")
    return bool(SECRET_KEY.search(stem[-40:])) and ending in ("", "txt")


def values_in(text: str) -> Iterator[tuple[str, bool]]:
    """Each value that the text marks as a secret, and whether that is certain."""
    for match in _ASSIGNED.finditer(text):
        # Prose and references look the same, but they are made of words.
        if re.search(r"\d", match["value"]) and (match["key"] != "secret" or "=" in match[0]):
            yield match["value"], False
    yield from ((match[match.lastgroup or 0], True) for match in _SHAPED.finditer(text))
    for command in _ABOUT_A_SECRET.finditer(text):
        yield from ((match["value"].strip("\"'"), True) for match in _IN_A_COMMAND.finditer(command[0]))


def without_labelled(text: str) -> str:
    """The text without the values whose label or shape says that they are secret."""
    text = _ABOUT_A_SECRET.sub(lambda command: _IN_A_COMMAND.sub(_blank, command[0]), text)
    text = _INTO_A_FILE.sub(lambda match: _blank(match) if is_named_like_a_secret(match["file"]) else match[0], text)
    for pattern in (_QUOTED, _BY_NAME, _ASSIGNED, _SHAPED):
        text = pattern.sub(_blank, text)
    return text


def _blank(match: re.Match[str]) -> str:
    group = "value" if "value" in match.re.groupindex else match.lastgroup or 0
    key = (
        re.search(r"[\w-]*$", match.string[max(match.start() - 40, 0) : match.end("key")])
        if "key" in match.re.groupindex
        else None
    )
    names_a_secret = key and NAMING_KEY.search(key[0]) and (key[0] != "secret" or match[0].startswith("secret: "))
    if NO_SECRET.fullmatch(match[group]) or names_a_secret:
        return match[0]
    start, end = match.span(group)
    return f"{match.string[match.start() : start]}{REDACTED}{match.string[end : match.end()]}"


def without_secret_data(text: str) -> str:
    """A template, a Terraform file or a command, without the literal values that it gives to a Secret."""

    def blank_for(field: str, document: str) -> str:
        return REDACTED if field == "stringData" or "kubernetes_secret" in document else ENCODED

    def clean(document: str) -> str:
        def replace(match: re.Match[str], group: str, pattern: re.Pattern[str]) -> str:
            kept = match[0].removesuffix(match[group])
            return kept + pattern.sub(rf"\g<1>{blank_for(match['field'], document)}", match[group])

        if not _A_SECRET.search(document):
            return document
        cleaned = _IN_BRACES.sub(lambda match: replace(match, "pairs", _BRACED_VALUE), document)
        cleaned = _INDENTED.sub(lambda match: replace(match, "lines", _PLAIN_LINE), cleaned)
        return _PATCHED.sub(lambda match: replace(match, "value", re.compile("^().+")), cleaned)

    return "".join(map(clean, _DOCUMENT.split(text)))
