"""Makes a result fit to be stored and shown: secrets are taken out, and bulk is cut down."""

import re

from kuberepro.base.redaction import Redactor
from kuberepro.engine.secrecy import Secrecy, SensitiveTexts
from kuberepro.results.record import Result

MAX_ATTACHMENT = 64_000  # characters
MAX_VALUE = 2_000

NOTICE = "[This may have carried a Secret's value, so only words that are known to be harmless are kept.]"

_MARGIN = 8_000  # characters around a cut that are redacted too, since half of a secret might not be recognised
_PLAIN_VALUE = re.compile(r"-?\d{1,3}|true|false|null|\"\"|")


def seal(result: Result, secrecy: Secrecy, redactor: Redactor, *, real_controller: bool = False) -> None:
    """If that fails, the result keeps none of its texts."""
    try:
        log = next((each.text for each in result.attachments if each.name == f"{result.subject} log"), "")
        sensitive = secrecy.sensitive_texts(log if real_controller else None)
        _redact(result, redactor)
        if sensitive:
            _withhold(result, sensitive)
    except Exception as error:
        result.steps, result.misses, result.checks, result.attachments, result.hints = [], [], [], [], []
        result.description, result.failed_cleanup, result.requests = "", [], []
        result.status, result.observed, result.cause, result.withheld = "inconclusive", None, "internal", ["everything"]
        result.reason = f"a fault in kuberepro: {type(error).__name__} while taking secrets out, so nothing is stored"


def _redact(result: Result, redactor: Redactor) -> None:
    def clean(text: str, limit: int) -> str:
        half, excess = limit // 2, len(text) - limit
        if excess <= 0:
            return redactor.text(text).encode(errors="replace").decode()
        start, end = clean(text[: half + _MARGIN], len(text)), clean(text[-half - _MARGIN :], len(text))
        return f"{start[:half]}\n[... {excess:,} characters cut ...]\n{end[-half:]}"

    result.reason = clean(result.reason, 4 * MAX_VALUE)
    result.failed_cleanup = [clean(each, MAX_VALUE) for each in result.failed_cleanup]
    for step in result.steps:
        step.name, step.detail = clean(step.name, 400), clean(step.detail, MAX_ATTACHMENT)
    for request in result.requests:
        request.request = clean(request.request, 400)
    for miss in result.misses:
        miss.check, miss.path = clean(miss.check, MAX_VALUE), clean(miss.path, MAX_VALUE)
        miss.expected, miss.actual = clean(miss.expected, MAX_VALUE), clean(miss.actual, MAX_VALUE)
    for check in result.checks:
        check.check = clean(check.check, MAX_VALUE)
        check.values = {clean(path, MAX_VALUE): clean(value, MAX_VALUE) for path, value in check.values.items()}
    for attachment in result.attachments:
        whole, attachment.text = len(attachment.text) <= MAX_ATTACHMENT, clean(attachment.text, MAX_ATTACHMENT)
        attachment.media_type = attachment.media_type if whole else "text/plain"
    result.title, result.description = redactor.text(result.title), redactor.text(result.description)


def _withhold(result: Result, sensitive: SensitiveTexts) -> None:
    keep_known = sensitive.vocabulary.keep_known

    def with_notice(name: str, text: str) -> str:
        if (kept := keep_known(text)) == text:
            return text
        result.withheld.append(name)
        return f"{kept}\n{NOTICE}"

    def value(check: str, path: str, text: str) -> str:
        """A check of objects or requests shows what the server has. Any other may show a command's output or a log."""
        of_objects = (
            re.match(r"(any.*?: )?(get|requests) ", check) and re.split(r"[.\[]", path)[0] not in sensitive.names
        )
        return text if of_objects or _PLAIN_VALUE.fullmatch(text) else keep_known(text)

    for step in sensitive.steps:
        step.detail = with_notice(step.name, step.detail)
    for attachment in result.attachments:
        if attachment.name.removesuffix(" log") in sensitive.logs:
            attachment.text = with_notice(attachment.name, attachment.text)
    for miss in result.misses:
        miss.expected, miss.actual = value("", "", miss.expected), value(miss.check, miss.path, miss.actual)
    for check in result.checks:
        check.values = {path: value(check.check, path, text) for path, text in check.values.items()}
    result.failed_cleanup = [with_notice("a failed cleanup", each) for each in result.failed_cleanup]
    # A failure's reason only names two outcomes, and a skip's quotes a step only if that has `otherwise`.
    if result.status != "failed" and (result.status != "skipped" or sensitive.skip_may_quote_a_step):
        result.reason = with_notice("the reason", result.reason)
