"""Results as plain text: the table, the totals, and why a case did not pass."""

import re
import textwrap
import time
from collections import Counter
from collections.abc import Sequence

from kuberepro.base import versions
from kuberepro.results.record import PULL_HINT, REFUSED_REQUESTS, UNRECORDED, Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a scenario or a tool must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [printable("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows]


def date(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))


def label(result: Result) -> str:
    build = "" if result.build == result.kubernetes.removeprefix("v") else f" {result.build}"
    return f"{result.scenario}{build} on {result.kubernetes}" + (f" ({result.role})" if result.role else "")


def cluster(result: Result) -> str:
    return f"{result.kubernetes} on {result.backend}" + (f", OpenShift {result.openshift}" if result.openshift else "")


def in_order(results: Sequence[Result]) -> list[Result]:
    """By scenario, then version. Builds stay in the order of the plan."""
    return sorted(
        results,
        key=lambda each: (
            each.scenario,
            versions.parse(each.kubernetes) if versions.is_version(each.kubernetes) else (),
        ),
    )


def observed(result: Result) -> str:
    attempts = sum(result.repeats.values())
    if attempts > 1:
        return ", ".join(f"{outcome} {count}/{attempts}" for outcome, count in result.repeats.items())
    return result.observed or "-"


def status(result: Result) -> str:
    """Beside a baseline, "passed" would read as fixed."""
    return "shows the bug" if (result.role, result.status) == ("baseline", "passed") else result.status


def table(results: Sequence[Result]) -> list[str]:
    """A heading, then a line for each result in the order given."""
    rows = [("SCENARIO", "KUBERNETES", "BUILD", "EVIDENCE", "EXPECTED", "OBSERVED", "TIME", "STATUS")]
    for each in results:
        server = each.kubernetes + (f" (OpenShift {each.openshift})" if each.openshift else "")
        build = each.build + (f" ({each.role})" if each.role in ("baseline", "candidate") else "")
        expected = "-" if each.status == "skipped" else each.expected
        rows.append(
            (
                each.scenario,
                server,
                build,
                each.evidence,
                expected,
                observed(each),
                f"{each.seconds:.1f}s",
                status(each),
            )
        )
    return columns(rows)


def totals(results: Sequence[Result]) -> str:
    """Real evidence and stand-ins are never added up."""
    parts = []
    for evidence in ("real", "stand-in"):
        counts = Counter(status(each) for each in results if each.evidence == evidence)
        words = ("shows the bug", "passed", "failed", "inconclusive", "skipped")
        found = [f"{counts[word]} {word}" for word in words if counts[word]]
        parts += [f"{evidence}: {', '.join(found)}"] if found else []
    unrecorded = sum(each.status == "passed" and each.expected == UNRECORDED for each in results)
    if unrecorded:
        parts.append(f"{unrecorded} of the passed had no recorded outcome to meet")
    return "; ".join(parts) or "no cases"


def advice(results: Sequence[Result]) -> list[str]:
    """The steps of `cleanup` that failed, and how to get the real thing where stand-ins ran."""
    ran = (each for each in results if each.status != "skipped")
    hints = dict.fromkeys(hint for each in ran for hint in each.hints if hint.startswith(PULL_HINT))
    return [*failed_cleanups(results), *hints]


def failed_cleanups(results: Sequence[Result]) -> list[str]:
    """A build that does nothing is left out, as it may have made nothing to clean up."""
    return [
        printable(f"Warning: {label(each)}: {_ends(text, 4)}")
        for each in results
        if not each.is_control
        for text in each.failed_cleanup
    ]


def explanation(result: Result, *, evidence: bool = True) -> str:
    """Expected against actual, by path. For a wrong outcome, only the expected one's checks are of interest."""
    lines = [f"{result.category or result.status}: {result.reason}"]
    wanted = [each for each in result.misses if result.status != "failed" or each.outcome == result.expected]
    last = None
    for miss in wanted[:60]:
        if (miss.outcome, miss.check) != last:
            last = miss.outcome, miss.check
            lines.append(f"  {miss.outcome}: {miss.check}")
        where = f"{miss.path}: " if miss.path else ""
        detail = f"expected {miss.expected}, actual {miss.actual}" if miss.expected else miss.actual
        lines.append(textwrap.indent(f"{where}{_ends(detail, 12)}", "    "))
    for attachment in result.attachments if evidence and result.category else []:
        is_subjects = attachment.name in (f"{result.subject} log", REFUSED_REQUESTS)
        is_clusters = attachment.name == "events" or attachment.name.endswith(" log")
        if is_subjects or (is_clusters and result.status == "inconclusive"):
            lines += [f"  {attachment.name}:", textwrap.indent(_ends(attachment.text, 8), "    ")]
    return printable("\n".join(lines + [f"  hint: {hint}" for hint in result.hints]))


def _ends(text: str, count: int) -> str:
    lines = [line if len(line) < 600 else f"{line[:600]}..." for line in text.strip().splitlines()]
    return "\n".join(lines if len(lines) <= count else [lines[0], "...", *lines[1 - count :]])
