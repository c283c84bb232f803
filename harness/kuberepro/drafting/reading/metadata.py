"""What a report says in words: its versions, its title and its links."""

import re
from urllib.parse import parse_qs, urlsplit

from kuberepro.drafting.reading import repairs, syntax

_V = r"v?(?P<version>\d{1,2}\.\d{1,3}\.\d{1,3})(?!\.?\d)"
_INFO = r"""(?:version\.Info\{[^{}]{0,80}?GitVersion: ?["“])?"""
_STRUCTURED = r"""Version"?:[\s\S]{0,300}?gitVersion"?: ?"?"""
# Not part of a path, an image, a package or a provider's name.
_ALONE = r"(?<![\w/.-])(?<!provider )"
# What may stand between a name and its version. With a colon alone, as in `name:1.2.3`, it is an image's tag.
_MARKUP = r"""[\s:=*_`|>#"'(-]|\{\{|</?\w{1,9}>|\{(?:code|noformat)[:\w]{0,9}\}|(?<=```)[a-z]{1,9}\n"""
_WORDS = r"(?<=\()(?:use|if) [^()]{0,40}\)|from v?[\d.]{3,9} to|\b(?:versions?|release|is|was|at|used|in use)\b"
_TOOL_GAP = rf"(?!:v?\d)(?:{_MARKUP}|{_WORDS}){{1,60}}+"
_GAP = rf"(?!:v?\d)(?:{_MARKUP}|{_WORDS}|\)|\b(?:server|cluster|on|running|runs)\b){{1,60}}+"
_KUBERNETES = "kubernetes|k8s|k3s|rke2|microk8s|eks|gke|aks|kube-apiserver|api server"
_OPENSHIFT = "openshift(?: container platform)?|ocp|okd"
# A version that stands before its name, as in "1.29.4 of Kubernetes", unless it is that of a client before it.
_BEFORE = rf"{_ALONE}(?<!kubectl )(?<!client )(?<!oc ){_V}[^\s,;]{{0,40}}+(?<!\.) (?:(?:version )?of |version |\()?"

# In order of trust: what a tool printed, then a label or a sentence, then what is only likely.
_SOURCES = [
    ("server", rf"{_ALONE}Server Version: ++{_INFO}{_V}"),
    ("client", rf"{_ALONE}Client Version: ++{_INFO}(?:openshift-clients-)?{_V}"),
    ("kubernetes", rf"\bserver{_STRUCTURED}{_V}"),
    ("client", rf"""\breleaseClientVersion"?: ?"?{_V}"""),
    ("client", rf"(?<!kube)client{_STRUCTURED}{_V}"),
    ("openshift", rf"""\bopenshiftVersion"?: ?"?{_V}"""),
    ("kubernetes", rf"\bopenshift v\d\S{{1,40}}\s++kubernetes {_V}"),
    ("helm", rf"""version\.(?:BuildInfo\{{Version|Version\{{SemVer): ?["“]{_V}"""),
    ("helm", rf"\bhelm version[^\n]{{0,40}}\n\s*+(?:Client: )?{_V}"),
    ("kubernetes", rf"{_ALONE}(?:{_KUBERNETES}) version:\s++{_INFO}{_V}"),
    ("kubernetes", rf"(?P<of_client>\boc v\d\S{{1,40}}\s++)?{_ALONE}(?:{_KUBERNETES}){_GAP}{_V}"),
    ("openshift", rf"{_ALONE}(?:{_OPENSHIFT}){_GAP}{_V}"),
    ("client", rf"{_ALONE}(?:(?:kubectl|oc)(?: client| cli)?|openshift client){_TOOL_GAP}{_V}"),
    ("helm", rf"{_ALONE}helm(?: client)?{_TOOL_GAP}{_V}"),
    ("kubernetes", rf"{_BEFORE}(?:{_KUBERNETES})\b(?! client)"),
    ("openshift", rf"{_BEFORE}(?:{_OPENSHIFT})\b(?! client)"),
    ("server", rf"{_ALONE}(?:server|cluster|control plane){_GAP}{_V}"),
    ("client", rf"(?:^|[(,;] ?|\b(?:the|and) )client{_TOOL_GAP}{_V}"),
    ("server", rf"{_ALONE}{_V}\S{{0,40}}+ (?:cluster|server|API server|control plane)\b"),
    ("openshift", rf"^version ++{_V}\S*+ ++(?:True|False)"),
    ("openshift", rf"(?:Version-Release number of selected component|Affects Version/s){_GAP}{_V}"),
    ("kubernetes", rf"\bReady\S*+ ++\S++ ++\d\w*+ ++{_V}"),
]
_PATTERNS = [(name, re.compile(pattern, re.IGNORECASE | re.MULTILINE)) for name, pattern in _SOURCES]
_MAJORS = {"kubernetes": "1", "openshift": "345", "client": "1345", "helm": "234"}
_ELSEWHERE = re.compile(r"(?i)(?<!not )(?<!n't )\b(?:work(?:s|ed)|fine|fixed|verified|upgrad\w+ from)\b[^.,;\n]{0,20}$")

_URL = re.compile(r"https?://[^\s<>\"'`|()\[\]{}]{1,500}")
_TRACKED = re.compile(r"/(?:issues?|pull|merge_requests|browse|questions|q|bugs?|t|discussions|errata)/.|show_bug")
_LABELLED_TITLE = re.compile(
    r"(?im)^(?:(?:Bug \d+ -|Subject:|Title:|Summary:|\[[A-Z]+-\d+\]) ++(?:(?:Re|Fwd?): )*+|"
    r"\d\. [A-Z]+-\d+\n++)(?P<title>[^\n]{4,400})"
)
_FORM = re.compile(
    r"(?i)(?:what happened|what went wrong|description of (?:the )?problem|describe the bug|bug report|description|"
    r"summary|issue|problem|hi(?: all| there| team| folks)?|hello(?: all)?)(?:[\s*]*[:?,!.][\s*:]*|[\s*]*$)"
)
_NOT_A_SENTENCE = re.compile(
    r"(?i)[/<{|]|(?:from|to|cc|date|sent):|on .* wrote:|\S+(?: \S+)? version\b|\S+ v?\d[\d.]+$|labels:|.* · "
)


def versions(prose: str) -> dict[str, str]:
    prose = _near_numbers(prose).translate(repairs.PLAIN_SPACES)
    found: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    for source, pattern in _PATTERNS:
        if source in found:
            continue
        for match in pattern.finditer(prose):
            version = match["version"]
            major = version.partition(".")[0]
            name = source if source != "server" else "kubernetes" if major == "1" else "openshift"
            if len(major) == 1 and major in _MAJORS[name] and not match.groupdict().get("of_client"):
                # "It worked on 1.28.3" is not the version that the report is about.
                elsewhere = _ELSEWHERE.search(prose[max(match.start() - 50, 0) : match.start()])
                (doubtful if elsewhere else found).setdefault(name, version)
    found = doubtful | found
    return {name: found[name] for name in _MAJORS if name in found}


def _near_numbers(prose: str) -> str:
    """Most of a long report is logs, which need not be searched once for each pattern."""
    parts, end = [], 0
    for number in re.finditer(r"(?<![\d.])[1-5]\.\d{1,3}\.\d{1,3}(?!\.?\d)", prose):
        start = max(number.start() - 500, end)
        parts += ["\n;" if start > end else "", prose[start : number.end() + 80]]
        end = number.end() + 80
    return "".join(parts)


def links(prose: str) -> list[str]:
    """Addresses in trackers and forums, without the parts that may hold a credential."""
    found = []
    for match in _URL.finditer(prose):
        try:
            url = urlsplit(match[0].rstrip(".,;:!?*"))
        except ValueError:
            continue
        if _TRACKED.search(url.path):
            number = parse_qs(url.query).get("id", [""])[0]
            query = f"?id={number}" if number.isdecimal() else ""
            found.append(f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}{query}")
    return list(dict.fromkeys(found))


def title(lines: list[str]) -> str:
    """The tracker's own title, or else the first sentence. It is not cut short, since that could split a secret."""
    head = [syntax.bare(line) for line in lines[:200]]
    if labelled := _LABELLED_TITLE.search("\n".join(line[:2000] for line in head[:40])):
        return " ".join(labelled["title"].split())
    for line in head:
        text = re.sub(r"^(?:h\d\. |[#*•\s]+)", "", line)
        if line.startswith("# ") and len(text.split()) >= 3 and not _FORM.match(text):
            return " ".join(text.split())
        if form := _FORM.match(text):
            text = text[form.end() :]
        if syntax.PROMPT.match(text) or syntax.FENCE.fullmatch(text) or _NOT_A_SENTENCE.match(text):
            continue
        for sentence in re.split(r"(?<=[.?!])\s", text, maxsplit=3)[:3]:
            if len(words := sentence.split()) >= 3:
                return " ".join(words).rstrip(".:*")
    return ""
