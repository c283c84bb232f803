"""Refuses a verdict about how pods run if they had no chance to, as with no kubelet, a stopped one, or no image."""

import json
import re

from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.engine.sandbox import Sandbox
from kuberepro.judge.decision import FIXED
from kuberepro.kube.api import ApiError, Object
from kuberepro.scenario import expressions
from kuberepro.scenario.check import Check

# What only a kubelet would change, in a pod's status or in what kubectl prints of it.
_OF_A_POD = re.compile(
    r"\b(phase|\w*[cC]ontainerStatuses|podIPs?|startTime|(Containers)?Ready|Initialized|Pending|Running|Succeeded"
    r"|ContainerCreating|CrashLoopBackOff|Completed)\b"
)
# What follows from that in the status of a workload.
_OF_A_WORKLOAD = re.compile(
    r"\b((ready|available|unavailable)Replicas|number(Ready|Available|Unavailable)|succeeded|MinimumReplicas\w+)\b"
)
_OF_A_JOB = re.compile(r"\b([fF]ailed|Complete|completionTime|BackoffLimitExceeded|ready)\b")
_KUBELETS_EVENTS = re.compile(
    r"\b(Back-?[oO]ff|Started|Pull(ed|ing)|Killing|Unhealthy|Failed(Mount|Sync|CreatePodSandBox)?|OOM\w*|Evicted|probe)\b"
)
# For each sort of source, the words by which a check asks about what a kubelet does.
_WORDS = (
    (re.compile(r"\b(pods?|po)\b", re.IGNORECASE), _OF_A_POD),
    (re.compile(r"\bjobs?\b", re.IGNORECASE), _OF_A_JOB),
    (re.compile(r"\b(events?|ev|describe)\b", re.IGNORECASE), _KUBELETS_EVENTS),
    (re.compile(r"\b(kubectl|oc)\b.* (logs|exec)\b|/log\b"), re.compile(r"\b(stdout|stderr|body)\b")),
    (re.compile(""), _OF_A_WORKLOAD),
)
_UNSCHEDULED = re.compile(r"!has\([\w.\[\]]*nodeName\)|Unschedulable|FailedScheduling|SchedulingGated")
_EXPECTS_NO_START = re.compile(r"Pending|waiting|ContainerCreating|ErrImage|Failed(Mount|CreatePodSandBox)")


def check_pods_had_their_chance(sandbox: Sandbox, outcome: str) -> None:
    """Raises Inconclusive or Skip if the outcome rests on the state of pods that could not run."""
    cluster, outcomes = sandbox.environment.cluster, sandbox.scenario.file.outcomes
    for check in _parts(outcomes[outcome]) if outcome == FIXED else ():
        if check.for_ and (name := check.log or check.metrics) in cluster.stopped:
            raise Inconclusive(f"{name} is stopped, so its silence shows nothing; start it before the outcomes")
    # `fixed` also rests on the other outcomes' being false.
    checks = [each for name, group in outcomes.items() if outcome in (name, FIXED) for each in _parts(group)]
    word = next(filter(None, (_state_in(sandbox, each) for each in checks)), None)
    if not word or sandbox.tenant.wrote_pod_status:
        return
    path = f"/api/v1/namespaces/{sandbox.namespace}/pods"
    listed = sandbox.client.unchecked_api.read(path)
    if not listed.ok and not (listed.code == 403 and cluster.kubelet):  # not every user may list pods
        raise ApiError(f"GET {path}", listed)
    pods = list(filter(sandbox.client.sees, listed.object.get("items") or []))
    pending = [pod for pod in pods if pod["status"].get("phase") == "Pending"]
    if not pending:
        return
    about = f"the outcomes ask about '{word}', but Pod {pending[0]['metadata']['name']}"
    if not cluster.kubelet:
        raise Inconclusive(f"{about} cannot start with no kubelet. To run it, say `requires: {{pods: true}}`")
    for pod in pending if "ErrImageNeverPull" not in str(checks) else ():
        for status in _statuses(pod):
            if status["state"].get("waiting", {}).get("reason") == "ErrImageNeverPull":
                raise Skip(f"a pod waits for the image {status['image']}, which is not on the node and is never pulled")
    if outcome != FIXED or _EXPECTS_NO_START.search(str(outcomes[FIXED])):
        return
    if "kubelet" in cluster.stopped:
        raise Inconclusive(f"{about} cannot start while the kubelet is stopped")
    if len(pending) == len(pods) and all(pod["spec"].get("nodeName") and not _has_run(pod) for pod in pods):
        raise Inconclusive(f"{about} has not started yet. Add a step that waits for it")


def _has_run(pod: Object) -> bool:
    """Whether any container has been started, which can be so in a Pending pod."""
    return any("containerID" in each for each in _statuses(pod))


def _statuses(pod: Object) -> list[Object]:
    return [*pod["status"].get("initContainerStatuses", []), *pod["status"].get("containerStatuses", [])]


def _parts(checks: list[Check]) -> list[Check]:
    return [part for check in checks for part in check.walk()]


def _state_in(sandbox: Sandbox, check: Check) -> str | None:
    """The word by which the check asks about a pod's state, if it does."""
    text = f"{check.that or ''} {json.dumps(check.like, default=str)}"
    if check.log or check.requests or check.metrics:
        return None
    if sandbox.scenario.file.cluster.nodes and _UNSCHEDULED.search(text):
        return None  # a pod that finds no node among those that are there is Pending with any kubelet
    used = expressions.words(check.that or "") | set(check.like if isinstance(check.like, dict) else ())
    steps = [f"{step.title} {step.inputs()}" for step in sandbox.scenario.file.steps if step.id in used]
    sources = [check.get.partition("/")[0]] if check.get else steps
    found = (words.search(text) for source, words in _WORDS if any(map(source.search, sources)))
    return next((each[0] for each in found if each), None)
