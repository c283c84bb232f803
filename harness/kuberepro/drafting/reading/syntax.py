"""What single lines of a report look like. Every pattern here takes time in proportion to its line."""

import re

ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
SPACES = f" \t{ODD_SPACES}"
BULLETS = "•◦▪‣·●○*\u2013\u2014"

# The top-level fields of built-in kinds. Only these start a manifest.
TOP_KEYS = frozenset(
    """apiVersion kind metadata spec status data stringData binaryData immutable type items rules aggregationRule
    roleRef subjects secrets imagePullSecrets automountServiceAccountToken subsets addressType endpoints ports webhooks
    provisioner parameters reclaimPolicy volumeBindingMode allowVolumeExpansion mountOptions allowedTopologies value
    globalDefault preemptionPolicy description handler overhead scheduling template objects driverName target""".split()  # noqa: SIM905
)
IDENTITY_KEYS = ("apiVersion", "kind", "metadata")
MAP_KEYS = ("metadata", "spec", "status", "data", "stringData")

_QUOTE_MARK = re.compile(rf"[{SPACES}]*+(?:(?:pipe |cmdsubst )?(?:heredoc|d?quote))?>[{SPACES}]?")
_QUOTE_MARKS = re.compile(f"(?:{_QUOTE_MARK.pattern})*+")
ENTRY = re.compile(
    r"""(?P<dashes>(?:-(?: ++|$))*+)(?:(?P<key>"[^"]*+"|'[^']*+'|[^\s"'\[{#|>].*?):(?: ++|$))?(?P<value>.*)"""
)
FIELD_NAME = re.compile(r"[a-z][\w./-]*")
FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[\w +=-]*|\{(?:code|noformat)(?::[^}]*)?\}|(?:</?(?:pre|code)\b[^<>]*>)+")
SEPARATOR = re.compile(r"(?:-{3,}|[\u2013\u2014]-?)(?: +#.*)?")
PROMPT = re.compile(r"(?:\S{0,80}(?: \S{1,80}){0,2})?[$%❯➜] |\[[^\]]{1,120}\][#$] ?|#? ?(?:kubectl|oc|helm|k|cat) ")  # noqa: RUF001
# `cat` of a file that has no final newline leaves the shell's prompt on the file's last line.
GLUED_PROMPT = re.compile(r"(?:\[[\w.-]{1,32}@[^\]]{1,120}\]|[a-z][\w.-]{0,31}@[\w.-]{1,63}:[~/]\S{0,120})[$#](?: |$)")
FENCE_MARK = re.compile(r"`{3,}|^~{3,}|\{(?:code|noformat)\b|</?pre\b")
BLOCK_SCALAR = re.compile(r"(?:[&!]\S+ +)*[|>][-+1-9]{0,2}(?: +#.*)?")
PROSE_KEY = re.compile(
    r"(?i)error|warning|notes?|n\.?b\.?|p\.?s\.?|edit|update|result|expected|actual|output|thanks|fyi|btw|question|"
    r"workaround|assignee|reporter|votes|watchers|\w+(?: \S+)+"
)

_DOTS = r"(?:\.{3,}+|…++|\.[ ]\.[ ]\.)"
_CUT = r"(?:snip(?:ped)?|omitted|truncated|elided|trimmed|removed|skipped|cut)"
ELISION = re.compile(
    rf"""(?ix) {_DOTS}(?:[^:]{{0,60}}{_DOTS})? | [\[({{<]\ ?{_DOTS}\ ?[\])}}>]
             | (?:[\[(<]|{_DOTS}|--+)[\w .]{{0,40}}\b{_CUT}\b[\w .]{{0,40}}(?:[\])>]|--+)?"""
)
ELIDING_COMMENT = re.compile(
    rf"(?i)#+ *+(?:{_DOTS}.*|{_CUT}\.*|.*\bfor brevity\b.*|"
    rf"(?:the )?(?:rest|other|more|remaining)\b.{{0,40}}\b{_CUT}\b.*)"
)
GO_TEMPLATE = re.compile(r"""\{\{-? *(?:[^{}]{0,80}\.(?:Values|Release|Chart|Capabilities)\b|(?:include|tpl) ["$.])""")
TEMPLATE_OPENING = re.compile(r"\{\{-? *(?:if|else|range|with|define)\b")


def is_top_key(key: str) -> bool:
    return key in TOP_KEYS or bool(re.fullmatch(r"allow(?:ed)?[A-Z]\w+", key))  # the latter: SecurityContextConstraints


def quote_depth(line: str) -> int:
    """How many `>` start the line: the marks of a quoted email, or a shell's prompt inside a heredoc."""
    marks = _QUOTE_MARKS.match(line)
    return marks[0].count(">") if marks else 0


def unquoted(line: str, depth: int) -> str | None:
    """The line without exactly `depth` marks, since a further `>` may be part of a value."""
    position = 0
    for _ in range(depth):
        if not (mark := _QUOTE_MARK.match(line, position)):
            return None if line[position:].strip() else ""
        position = mark.end()
    return line[position:]


def bare(line: str) -> str:
    return _QUOTE_MARKS.sub("", line, count=1).strip()


def indentation(line: str) -> int:
    lead = line[: len(line) - len(line.lstrip(SPACES))]
    return len(lead) + lead.count("\t")


def entry(text: str) -> tuple[int, str, str]:
    """The width of the leading dashes, the key and the value of a line that has no indentation."""
    match = ENTRY.match(text)
    assert match
    return len(match["dashes"]), match["key"] or "", "" if match["value"].startswith("#") else match["value"]


def is_elision(text: str) -> bool:
    if text.startswith("#"):
        return bool(ELIDING_COMMENT.fullmatch(text) or ELISION.fullmatch(text.lstrip("# ")))
    return bool(ELISION.fullmatch(text))
