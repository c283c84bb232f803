"""What a report says the bug looks like, and whether a text that we have seen agrees with it."""

import re
from enum import IntEnum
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


class Fit(IntEnum):
    """How well a difference agrees with the report. A higher one is preferred."""

    NONE = 0
    IN_PROSE = 1  # its words stand somewhere in the report
    IN_TITLE = 2
    BY_IDENTIFIER = 3  # the report names the very field, such as `desiredNumberScheduled`
    FAILURE = 4  # a step fails on one side, and the report tells of that
    QUOTED_OUTPUT = 5
    QUOTED_ERROR = 6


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
        self.is_titled_a_crash = bool(re.search(r"(?i)crash|panic", report.title))
        self.wants_a_failure = bool(_SHOULD_FAIL.search(said))
        self.tells_of_a_warning = "warn" in said.lower()

    @cached_property
    def _own_words(self) -> str:
        """The prose without the questions of a tracker's form."""
        return re.sub(r"(?m)^(?:#+ .*|\*\*.*\*\*:?|labels:.*|- [^:\n]{1,70}:.*)$", "", self._report.prose)

    @cached_property
    def _phrases(self) -> tuple[str, str]:
        return _as_phrase(self._report.title), _as_phrase(self._own_words)

    def mentions(self, *terms: str) -> Fit:
        """How the report's own words name one of the terms in full, such as a key or a value."""
        title, prose = self._phrases
        fits = [Fit.NONE]
        for term in filter(_is_telling, terms):
            phrase = _as_phrase(term)
            if phrase in title or phrase in prose:
                is_identifier = re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)+", term.strip(' "-'))
                fits.append(Fit.BY_IDENTIFIER if is_identifier else Fit.IN_TITLE if phrase in title else Fit.IN_PROSE)
        return max(fits)

    def counts(self, plural: str) -> Fit:
        """Whether the title says that there are too many or too few objects of this kind."""
        title = self._report.title.lower()
        return Fit.IN_TITLE if plural.removesuffix("s") in title and _OF_A_NUMBER.search(title) else Fit.NONE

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
        return bool(words_of(line)) and _squeezed(line) in self._lines[as_expected]

    @cached_property
    def _lines(self) -> dict[bool, set[str]]:
        return {
            False: {_squeezed(each.text) for each in self.actual},
            True: {_squeezed(each.text) for each in self.expected},
        }


def _squeezed(line: str) -> str:
    return " ".join(line.split())


def _as_phrase(text: str) -> str:
    """The words in lower case and without a plural's ending, with a space on either side of each."""
    return "".join(f" {word.removesuffix('s') if len(word) > 4 else word}" for word in words_of(text)) + " "


def _is_telling(term: str) -> bool:
    words = (word for word in words_of(term) if len(word) > 2 and not word.isdecimal())
    return any(_COMMON.isdisjoint((word, word.removesuffix("s"))) for word in words)
