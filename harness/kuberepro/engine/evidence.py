"""What a verdict rests on, gathered for the result, with credentials taken out and bulk cut down."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from kuberepro.base import documents
from kuberepro.base.errors import BadFiles, Inconclusive
from kuberepro.base.processes import tail
from kuberepro.base.redaction import Redactor, without_secret_data
from kuberepro.engine.observer import Observer
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.sources import Reading
from kuberepro.judge.conditions import Moment
from kuberepro.results.record import Attachment, Result

MAX_ATTACHMENT = 64_000  # characters
MAX_VALUE = 2_000


def learn_from_output(sandbox: Sandbox, text: str) -> None:
    """A command may read or print a Secret that never reaches the case's namespace."""
    if "Secret" in text and len(text) < 2**20:
        with suppress(BadFiles):
            sandbox.ledger.redactor.learn(documents.parse(text.encode(errors="replace"), Path("output")))


def attach_objects(result: Result, observer: Observer, moment: Moment) -> None:
    """Attaches the objects that the checks read at that moment."""
    for check in observer.checks:
        read = observer.input_at(moment, check)
        if isinstance(read, Reading) and not read.error:
            content = without_secret_data(read.items[0] if len(read.items) == 1 else read.items)
            attachment = Attachment(
                str(check.check.get), "application/json", json.dumps(content, indent=1, ensure_ascii=False)
            )
            if attachment not in result.attachments:
                result.attachments.append(attachment)


def collect(sandbox: Sandbox, *, troubled: bool) -> None:
    result = sandbox.result
    for complete in sandbox.finalizers:
        complete()
    events = _list(sandbox, f"/api/v1/namespaces/{sandbox.namespace}/events")
    if lines := [_event_line(event) for event in events if sandbox.client.sees(event)]:
        result.attachments.append(Attachment("events", "text/plain", "\n".join(lines)))
    read = {check.log for check in sandbox.scenario.file.checks()} | {sandbox.scenario.subject.name}
    for name, log in sandbox.logs.items():
        with suppress(OSError, Inconclusive):
            if text := _relevant(log(), name in read, sandbox) if name in read or troubled else "":
                result.attachments.append(Attachment(f"{name} log", "text/plain", text))
    _learn_secrets(sandbox)
    if troubled:
        result.hints += _hints(sandbox)


def _relevant(log: str, whole: bool, sandbox: Sandbox) -> str:
    """Of a shared log, only this case's lines: the rest could hold what other cases must hide."""
    return log if whole else tail("\n".join(line for line in log.splitlines() if sandbox.namespace in line), 40)


def _list(sandbox: Sandbox, path: str) -> list[dict[str, Any]]:
    return sandbox.client.api.read(path, timeout=3).object.get("items") or []


def _event_line(event: dict[str, Any]) -> str:
    about, times = event.get("involvedObject", {}), f" (x{event['count']})" if (event.get("count") or 0) > 1 else ""
    subject = f"{about.get('kind')}/{about.get('name')}"
    return f"{event.get('type')} {event.get('reason')} {subject}: {event.get('message')}{times}"


def _learn_secrets(sandbox: Sandbox) -> None:
    """The ledger learns from each list of Secrets that passes it, such as those that tools and controllers made."""
    scenario = sandbox.scenario
    for tree in (scenario.footprint, list(scenario.parsed.values())):
        sandbox.ledger.redactor.learn(tree)
    _list(sandbox, f"/api/v1/namespaces/{sandbox.namespace}/secrets")
    # On our own cluster, tools read other namespaces unseen. Tokens are known by their shape, and Helm's are bulky.
    if sandbox.site.cluster.ours and scenario.runs_commands:
        query = {"fieldSelector": "type!=kubernetes.io/service-account-token,type!=helm.sh/release.v1"}
        others = sandbox.site.cluster.api.read("/api/v1/secrets", query=query, timeout=3).object
        items = [each for each in others.get("items") or [] if not each["metadata"]["namespace"].startswith("kr-")]
        sandbox.ledger.redactor.learn(others | {"items": items})


def _hints(sandbox: Sandbox) -> list[str]:
    hints = []
    pods = _list(sandbox, f"/api/v1/namespaces/{sandbox.namespace}/pods")
    pending = [pod["metadata"]["name"] for pod in pods if pod.get("status", {}).get("phase") == "Pending"]
    if pending and not sandbox.site.cluster.kubelet:
        hints.append(
            f"Pod {pending[0]} is Pending, and this backend has no kubelet. If it must run, use kind and say "
            "`requires: {pods: true}`. If it only needs a node, say `cluster: {nodes: 1}`."
        )
    actual = " ".join(miss.actual for miss in sandbox.result.misses)
    if "has no kind" in actual + sandbox.result.reason:
        hints.append("A kind is unknown here. Create its CRD in a step, or name it under `requires.apis`.")
    if "Key not found" in actual:
        hints.append("A field is missing. The server omits empty values and drops unknown fields; test with has().")
    return hints


def seal(result: Result, redactor: Redactor) -> None:
    """Redacts first and cuts second, since half of a secret would not be recognised."""

    def clean(text: str, limit: int) -> str:
        text = redactor.text(text).encode(errors="replace").decode()
        if len(text) <= limit:
            return text
        return f"{text[: limit // 2]}\n[... {len(text) - limit:,} characters cut ...]\n{text[-limit // 2 :]}"

    result.reason = clean(result.reason, 4 * MAX_VALUE)
    for step in result.steps:
        step.name, step.detail = clean(step.name, 400), clean(step.detail, MAX_ATTACHMENT)
    for miss in result.misses:
        miss.check, miss.expected, miss.actual = (
            clean(text, MAX_VALUE) for text in (miss.check, miss.expected, miss.actual)
        )
    for check in result.checks:
        check.check = clean(check.check, MAX_VALUE)
        check.values = {path: clean(value, MAX_VALUE) for path, value in check.values.items()}
    for attachment in result.attachments:
        whole, attachment.text = len(attachment.text) <= MAX_ATTACHMENT, clean(attachment.text, MAX_ATTACHMENT)
        attachment.media_type = attachment.media_type if whole else "text/plain"
