"""Refuses a verdict about how pods run, on a cluster where none can. There, every pod stays Pending for ever."""

import json
import re

from kuberepro.base.errors import Inconclusive
from kuberepro.engine.sandbox import Sandbox
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check

# What only a kubelet would change, in a pod's status or in what kubectl prints of it.
_OF_A_POD = re.compile(
    r"\b(phase|\w*[cC]ontainerStatuses|podIPs?|startTime|(Containers)?Ready|Initialized|Pending|Running|Succeeded"
    r"|ContainerCreating|CrashLoopBackOff|Completed)\b"
)
# What follows from that in the status of a workload, or in an event.
_OF_A_WORKLOAD = re.compile(
    r"\b((ready|available|unavailable)Replicas|number(Ready|Available|Unavailable)|succeeded|MinimumReplicas\w+)\b"
)
_POD = re.compile(r"\b(pods?|po)\b", re.IGNORECASE)


def check_needs_no_kubelet(sandbox: Sandbox, outcome: str) -> None:
    """Raises Inconclusive if the outcome rests on the state of a pod that nothing has run, or has pretended to."""
    if sandbox.environment.cluster.kubelet or sandbox.tenant.wrote_pod_status:
        return
    outcomes = sandbox.scenario.file.outcomes
    # `fixed` also rests on the other outcomes' being false.
    checks = [each for name, group in outcomes.items() if outcome in (name, "fixed") for each in _parts(group)]
    word = next(filter(None, (_state_in(sandbox, each) for each in checks)), None)
    if not word:
        return
    pods = sandbox.client.unchecked_api.read(f"/api/v1/namespaces/{sandbox.namespace}/pods").object.get("items") or []
    if untouched := [pod["metadata"]["name"] for pod in pods if pod["status"].get("phase") == "Pending"]:
        raise Inconclusive(
            f"the outcomes ask about '{word}', but this cluster has no kubelet, so Pod {untouched[0]} could never "
            "start. To run it, say `requires: {pods: true}`"
        )


def _parts(checks: list[Check]) -> list[Check]:
    return [part for check in checks for part in (check, *_parts(check.any or []))]


def _state_in(sandbox: Sandbox, check: Check) -> str | None:
    """The word by which the check asks about a pod's state, if it does."""
    text = f"{check.that or ''} {json.dumps(check.like, default=str)}"
    if check.log or check.requests or check.metrics:
        return None
    used = expressions.words(check.that or "") | set(check.like if isinstance(check.like, dict) else ())
    steps = [f"{step.title} {step.inputs()}" for step in sandbox.scenario.file.steps if step.id in used]
    sources = [check.get.partition("/")[0]] if check.get else steps
    found = _OF_A_WORKLOAD.search(text) or (_OF_A_POD.search(text) if any(map(_POD.search, sources)) else None)
    return found[0] if found else None
