"""What a report says the bug looks like, and whether a text that we have seen agrees with it."""

import re
from functools import cached_property

from kuberepro.drafting.findings import Quote
from kuberepro.drafting.report import Report

_RUN = 5  # words in a row that a text must share with a long quote

_ERROR = re.compile(
    r"(?i)\b(?:errors?\b(?!\W*$)|panic:|fatal\b|failed\b|invalid\b|forbidden\b|unable to|cannot\b|not allowed|denied\b)"
)
# Lines of YAML may have any word in them, and a stack trace differs from build to build.
_NO_ERROR = re.compile(r"[\w./-]+\.go:\d+|goroutine \d|- |(?!error|panic|fatal)[a-z][\w./-]*:(?: \S+)?$")
_FAILING = re.compile(
    r"(?i)\b(?:fail\w*|errors?|refus\w+|reject\w*|crash\w*|panic\w*|cannot|can't|unable|breaks?|broken|invalid|forbidden"
    r"|(?:not|n't) (?:work|build|allow)\w*|no longer)\b"
)
_SHOULD_FAIL = re.compile(
    r"(?i)\b(?:should(?: \w+){0,3} (?:fail|error|reject|refus|den[yi]|validat|invalid)"
    r"|should(?: not|n't) be (?:accepted|allowed|possible)"
    r"|is (?:accepted|allowed)|not validat|no (?:error|validation)|silently|exits? (?:with )?(?:code |status )?0"
    r"|expect\w*(?: \w+){0,5} (?:fail|error|reject|refus))"
)
_OF_A_NUMBER = re.compile(
    r"\b(?:no|never|too (?:many|few)|duplicate\w*|extra|missing|leak\w*|twice)\b"
    r"|(?:not|n't) (?:creat|delet|remov|clean)"
)
# These are in nearly every report and every output, so they tie neither to the other.
_COMMON = frozenset(
    """about after all also and any api are but bug can cluster command create created default does error file for
    from get has have helm how issue kind kubectl kubernetes kustomize metadata name not object one only other output
    resource resources run same set should source spec status that the then there this true false type use used using
    value values version was what when which will with would yaml you
    applied apply chart complete configmap container controller delete deleted deployment describe description endpoint
    install job node patch pod release secret service template update upgrade""".split()  # noqa: SIM905
)
# Servers and tools wrap an error in these, whatever it is.
_WRAPPING = re.compile(
    r"(?i)error from server(?: \(\w+\))?|error when \w+|(?:installation|upgrade) failed|\b(?:error|is invalid)\b"
    r"|invalid value|runtime error|panic"
)


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _runs(words: list[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}


class Symptoms:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.actual = [each for each in report.quotes if not each.is_expected]
        self.expected = [each for each in report.quotes if each.is_expected]
        self.errors = [each for each in self.actual if _ERROR.search(each.text) and not _NO_ERROR.match(each.text)]
        said = f"{report.title}\n{report.prose}"
        self.tells_of_a_failure = bool(self.errors or _FAILING.search(said))
        self.is_titled_a_failure = bool(
            re.search(r"(?i)\b(?:fail|crash|panic|refus|reject|time[sd]? ?out)", report.title)
        )
        self.wants_a_failure = bool(_SHOULD_FAIL.search(said))
        self.tells_of_a_warning = "warn" in said.lower()

    @cached_property
    def _title_words(self) -> set[str]:
        return _telling_words(self._report.title)

    @cached_property
    def _prose_words(self) -> set[str]:
        # The questions of a tracker's form are not the reporter's words.
        return _telling_words(
            re.sub(r"(?m)^(?:#+ .*|\*\*.*\*\*:?|labels:.*|- [^:\n]{1,70}:.*)$", "", self._report.prose)
        )

    def mentions(self, *terms: str) -> int:
        """Whether the report's own words name one of the terms in full: 2 in its title, 1 elsewhere, or 0."""
        wanted = list(filter(None, map(_telling_words, terms)))
        if any(words <= self._title_words for words in wanted):
            return 2
        return int(any(words <= self._title_words | self._prose_words for words in wanted))

    def counts(self, plural: str) -> int:
        """Whether the title says that there are too many or too few objects of this kind: 2 if so, or 0."""
        title = self._report.title.lower()
        return 2 if plural.removesuffix("s") in title and _OF_A_NUMBER.search(title) else 0

    def error_in(self, text: str, *, but_not_in: str = "") -> Quote | None:
        """A quoted error that the text has. Names and numbers may differ, so a run of words is enough."""
        own, other = (words_of(_WRAPPING.sub(" ", each[-200_000:])) for each in (text, but_not_in))
        runs: dict[int, set[tuple[str, ...]]] = {}
        for quote in self.errors[:100]:
            words = words_of(_WRAPPING.sub(" ", quote.text))
            if (length := min(len(words), _RUN)) < 2:
                continue
            if length not in runs:
                runs[length] = _runs(own, length) - _runs(other, length)
            if not runs[length].isdisjoint(_runs(words, length)):
                return quote
        return None

    def quotes(self, line: str, *, as_expected: bool) -> bool:
        """Whether the report has this very line as what was printed, or as what should have been."""
        return bool(words := words_of(line)) and tuple(words) in self._lines[as_expected]

    @cached_property
    def _lines(self) -> dict[bool, set[tuple[str, ...]]]:
        return {
            is_expected: {tuple(words_of(each.text)) for each in quotes}
            for is_expected, quotes in ((False, self.actual), (True, self.expected))
        }


def _telling_words(text: str) -> set[str]:
    words = {word.removesuffix("s") if len(word) > 4 else word for word in words_of(text) if word not in _COMMON}
    return {word for word in words if len(word) > 2 and not word.isdecimal() and word not in _COMMON}
