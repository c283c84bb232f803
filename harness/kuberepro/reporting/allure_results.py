"""A record as an Allure result. Runs, pytest's --alluredir and `kuberepro report` all use this one mapping."""

import hashlib
import html
import json
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from kuberepro.base.files import write_whole
from kuberepro.reporting import rerun, text, timeline
from kuberepro.reporting.case_keys import CaseKey, key_of
from kuberepro.reporting.changes import state
from kuberepro.results.record import Result

STATUS = {"passed": "passed", "failed": "failed", "inconclusive": "broken", "skipped": "skipped"}
STAND_IN = "A stand-in ran: this shows that the scenario tells its outcomes apart, and nothing about any release."

# Matched on the start of the message, which both Allure 2 and Allure 3 can do.
CATEGORIES = [
    {"name": name.capitalize(), "matchedStatuses": [status], "messageRegex": rf"^{name}: [\s\S]*"}
    for name, status in {
        "regression": "failed",
        "incomplete fix": "failed",
        "no longer reproduces": "failed",
        "different symptom": "failed",
        "fixed by doing nothing": "failed",
        "inconclusive": "broken",
    }.items()
]


def write(result: Result, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_categories(folder)
    write_as(str(uuid.uuid4()), result, folder)


def write_as(identity: str, result: Result, folder: Path, earlier: Sequence[Result] = ()) -> None:
    record, files = convert(result, identity, earlier)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    write_whole(folder / f"{identity}-result.json", json.dumps(record))


def write_categories(folder: Path) -> None:
    """A file that is there already may be the user's own, and stays."""
    with suppress(FileExistsError), (folder / "categories.json").open("x") as file:
        json.dump(CATEGORIES, file)


def convert(result: Result, identity: str, earlier: Sequence[Result] = ()) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The result, and the content of its attachments by file name. `earlier` are the case's runs before this one."""
    key = key_of(result)
    files: dict[str, bytes] = {}

    def attach(name: str, content: str, media_type: str = "text/plain") -> dict[str, str]:
        is_json = media_type == "application/json"  # any other type is shown as text, never rendered
        source = f"{identity}-{len(files)}-attachment.{'json' if is_json else 'txt'}"
        files[source] = content.encode(errors="replace")
        return {"name": name, "source": source, "type": media_type if is_json else "text/plain"}

    steps = [
        {
            "name": step.name,
            "status": STATUS[step.status],
            **times(step.started, step.seconds),
            "attachments": [attach("transcript", step.detail)] if step.detail else [],
        }
        for step in result.own_steps  # Allure numbers them, and must agree with our messages
    ]
    attachments = [attach(each.name, each.text, each.media_type) for each in result.attachments]
    if result.requests:
        attachments.insert(0, attach("timeline", timeline.as_text(result)))
    record = {
        "uuid": identity,
        "name": name_of(result),
        "fullName": _full_name(key),
        "testCaseId": md5(_full_name(key)),
        "historyId": history_id(result),
        "titlePath": [result.subject, result.scenario],
        "status": STATUS[result.status],
        "statusDetails": _details(result),
        **times(result.started, result.seconds),
        "descriptionHtml": _description(result, earlier),
        "parameters": [
            *({"name": name, "value": value} for name, value in _identifying(result).items()),
            *({"name": name, "value": value, "excluded": True} for name, value in _informing(result).items()),
        ],
        "labels": [{"name": name, "value": value} for name, value in _labels(result, key) if value],
        "links": [{"type": "issue", "url": url, "name": url.partition("://")[2]} for url in web_links(result)],
        "steps": steps,
        "attachments": attachments,
    }
    return record, files


def name_of(result: Result) -> str:
    key = key_of(result)
    modelled = " [stand-in]" if result.evidence == "stand-in" and not result.build.startswith("stand-in") else ""
    return f"{key.row}{modelled} on {key.column.version}" + (f": {result.observed}" if result.observed else "")


def history_id(result: Result) -> str:
    """As Allure 3 derives it: it ignores the one in the file."""
    parameters = ",".join(f"{name}:{value}" for name, value in sorted(_identifying(result).items()))
    return f"{md5(md5(_full_name(key_of(result))))}.{md5(parameters)}"


def times(started: float, seconds: float) -> dict[str, int]:
    return {"start": round(started * 1000), "stop": round((started + seconds) * 1000)}


def web_links(result: Result) -> list[str]:
    """A link of any other scheme could run a script when it is clicked."""
    return [link for link in result.links if link.startswith(("https://", "http://"))]


def md5(content: str) -> str:
    return hashlib.md5(content.encode(errors="replace"), usedforsecurity=False).hexdigest()


def _full_name(key: CaseKey) -> str:
    """The same on every version, which is what puts them side by side in Allure's Environments tab."""
    return f"{key.row.subject}/{key.row}"


def _identifying(result: Result) -> dict[str, str]:
    """Allure takes results that agree in these for retries, and shows only the last."""
    row, column = key_of(result)
    named = {"kubernetes": column.minor, "release": column.version, "backend": column.backend, "build": result.build}
    return named | ({"role": row.role} if row.role else {})


def _informing(result: Result) -> dict[str, str]:
    told = {"expected": result.expected, "observed": text.observed(result), "evidence": result.evidence}
    return told | ({"openshift": result.openshift} if result.openshift else {})


def _labels(result: Result, key: CaseKey) -> list[tuple[str, str | None]]:
    tags = [result.observed, "stand-in" if result.evidence == "stand-in" else None, *result.tags]
    return [
        ("parentSuite", result.subject),
        ("suite", result.scenario),
        ("cluster", str(key.column)),
        ("kubernetes", key.column.minor),
        ("backend", result.backend),
        ("evidence", result.evidence),
        ("outcome", result.observed),
        ("category", result.category),
        *(("tag", tag) for tag in dict.fromkeys(tags)),
    ]


def _details(result: Result) -> dict[str, str]:
    if result.status == "passed":
        return {}
    message, _, trace = text.explanation(result, evidence=False).partition("\n")
    return {"message": message, "trace": trace}


def _description(result: Result, earlier: Sequence[Result]) -> str:
    """HTML of our own making, because Allure would read a plain description as Markdown, images included."""
    notes = [f"Filled in by the harness: {each}" for each in result.scaffolding]
    notes += [f"Failed in {each}" for each in result.failed_cleanup]
    notes += [f"On {text.date(each.started)} it was {state(each)}." for each in earlier[:-4:-1]]
    if result.evidence == "stand-in":
        notes.insert(0, STAND_IN)
    paragraphs = "".join(f"<p>{html.escape(each)}</p>" for each in (result.description, *notes) if each)
    where = f"The scenario is in {result.path}. " if result.path else ""
    command = html.escape(rerun.command(result))
    again = f"<p>{html.escape(where)}To run this case again:</p><pre><code>{command}</code></pre>"
    return f"<p><strong>{html.escape(result.title)}</strong></p>{paragraphs}{again}"
