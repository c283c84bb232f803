"""What a verdict rests on, gathered for the result."""

import json
from collections import Counter
from contextlib import suppress
from itertools import groupby
from typing import Any

from kuberepro.base.errors import Inconclusive
from kuberepro.base.processes import tail
from kuberepro.base.redaction import without_secret_data
from kuberepro.engine.observer import Observer
from kuberepro.engine.readers import Reading
from kuberepro.engine.sandbox import Sandbox
from kuberepro.judge.conditions import Moment
from kuberepro.results.record import CUT_REQUESTS, REFUSED_REQUESTS, Attachment, RequestRecord, Result

MAX_REQUESTS = 300  # records in a result


def attach_objects(result: Result, observer: Observer, moment: Moment) -> None:
    """Attaches the objects that the checks read at that moment."""
    for check in observer.checks:
        read = observer.input_at(moment, check)
        if check.check.get and isinstance(read, Reading) and not read.error:
            content = without_secret_data(read.items[0] if len(read.items) == 1 else read.items)
            attachment = Attachment(
                str(check.check.get), "application/json", json.dumps(content, indent=1, ensure_ascii=False)
            )
            if attachment not in result.attachments:
                result.attachments.append(attachment)


def collect(sandbox: Sandbox, *, troubled: bool) -> None:
    result = sandbox.result
    if sandbox.propagation.has_restarted_controllers:
        result.scaffolding.append("a restart of the controller manager, so that it knew the new custom kinds")
    _learn_secrets(sandbox)
    events = _list(sandbox, f"/api/v1/namespaces/{sandbox.namespace}/events")
    if lines := [_event_line(event) for event in events if sandbox.client.sees(event)]:
        result.attachments.append(Attachment("events", "text/plain", "\n".join(lines)))
    read = {check.log for check in sandbox.scenario.file.checks()} | {sandbox.scenario.subject.name}
    subject = sandbox.scenario.subject
    for name in sandbox.logs:
        if name in subject.processes and name != subject.name:  # it is a part of the subject's log
            continue
        with suppress(OSError, Inconclusive):
            if (name in read or troubled) and (text := _relevant(sandbox.logs.read(name), name in read, sandbox)):
                result.attachments.append(Attachment(f"{name} log", "text/plain", text))
    scaffolding, digests = sandbox.environment.cluster.describe_pods(sandbox.tenant.owns_namespace)
    result.scaffolding += scaffolding
    result.digests |= digests
    result.requests = _requests(sandbox)
    if refused := _refused_requests(sandbox):
        result.attachments.append(Attachment(REFUSED_REQUESTS, "text/plain", refused))
    if troubled:
        result.hints += _hints(sandbox)


def _requests(sandbox: Sandbox) -> list[RequestRecord]:
    """The subject's requests in order of time. Of too many, the middle is cut, and a record says so."""
    entries = sorted(sandbox.client.subject_requests.entries.copy(), key=lambda each: each.time)
    records = []
    for (request, code, injected), group in groupby(entries, lambda each: (each.request, each.code, each.injected)):
        times = [each.time for each in group]
        records.append(RequestRecord(str(request), code, times[0], len(times), injected))
    if cut := records[MAX_REQUESTS // 2 : -MAX_REQUESTS // 2]:
        gap = RequestRecord(CUT_REQUESTS, 0, cut[0].time, sum(each.count for each in cut))
        records[MAX_REQUESTS // 2 : -MAX_REQUESTS // 2] = [gap]
    return records


def _refused_requests(sandbox: Sandbox) -> str:
    """The subject's requests that failed, a line for each sort, in the order in which each was first seen."""
    counts = Counter(
        f"{each.request}: {each.code or 'no answer'}{' (a fault of the scenario)' if each.injected else ''}"
        for each in sandbox.client.subject_requests.entries.copy()
        if each.failed
    )
    return "\n".join(line if count == 1 else f"{line} x{count}" for line, count in counts.items())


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
    """Learns the values of the Secrets that tools and controllers have made."""
    cluster, tenant = sandbox.environment.cluster, sandbox.tenant
    sandbox.client.redactor.learn(cluster.api.read(f"/api/v1/namespaces/{sandbox.namespace}/secrets", timeout=3).object)
    # On our own cluster, tools read other namespaces directly.
    if cluster.ours and any(target.namespace != sandbox.namespace for _, target in tenant.sensitive_requests):
        others = cluster.api.read("/api/v1/secrets", timeout=3).object
        items = [
            each for each in others.get("items") or [] if not tenant.is_a_neighbours(each["metadata"]["namespace"])
        ]
        sandbox.client.redactor.learn(others | {"items": items})


def _hints(sandbox: Sandbox) -> list[str]:
    hints = []
    pods = _list(sandbox, f"/api/v1/namespaces/{sandbox.namespace}/pods")
    pending = [pod["metadata"]["name"] for pod in pods if pod.get("status", {}).get("phase") == "Pending"]
    if pending and not sandbox.environment.cluster.kubelet:
        hints.append(
            f"Pod {pending[0]} is Pending, and this cluster has no kubelet. If it must run, say "
            "`requires: {pods: true}`. If it only needs a node, say `cluster: {nodes: 1}`."
        )
    actual = " ".join(miss.actual for miss in sandbox.result.misses)
    if "has no kind" in actual + sandbox.result.reason:
        hints.append("A kind is unknown here. Create its CRD in a step, or name it under `requires.apis`.")
    if "Key not found" in actual:
        hints.append("A field is missing. The server omits empty values and drops unknown fields; test with has().")
    return hints
