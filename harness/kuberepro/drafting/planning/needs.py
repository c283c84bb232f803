"""What a draft's subject is, and whether it needs pods."""

import re

from kuberepro.drafting.findings import Manifest
from kuberepro.drafting.planning import inputs
from kuberepro.drafting.planning.calls import KUBECTL_LIKE, Call
from kuberepro.drafting.report import Report

_WORKLOADS = (
    *("Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"),
    *("Job", "CronJob", "DeploymentConfig"),
)

# These pass the user's objects on, and print what the server says. With any other, the client has work of its own.
_PLAIN_VERBS = (
    "apply",
    "create",
    "replace",
    "patch",
    "delete",
    "get",
    "label",
    "annotate",
    "scale",
    "logs",
    "new-project",
)
_OF_RUNNING_PODS = re.compile(
    r"\b(?:[Kk]ubelet|ErrImage\w+|ImagePullBackOff|CrashLoopBackOff|ContainerCreating|OOMKilled|Create\w+Error"
    r"|FailedMount|Pending|Running|Terminating|Completed|(?:liveness|readiness|startup) probes?|kube-proxy"
    r"|(?:container|pod|sidecar)s? (?:\w+ ){0,4}"
    r"(?:restart\w*|start\w*|crash\w*|exit\w*|mount\w*|killed|ready|running))\b"
)


def subject(report: Report, calls: list[Call]) -> str:
    """The tool whose command shows the bug, or else Kubernetes."""
    tools = [each.tool for each in calls]
    if "terraform" in tools:
        return "terraform-provider-kubernetes"
    if tool := next((each for each in reversed(tools) if each in ("helm", "kustomize")), None):
        return tool
    clients = [each for each in calls if each.tool in KUBECTL_LIKE]
    if processing := [each for each in clients if each.verb == ("process",)]:
        return processing[0].tool
    if not clients:
        return "kubernetes"
    last = clients[-1]
    has_own_work = (
        last.verb[0] not in _PLAIN_VERBS or len(last.verb) > 1 or inputs.tree_argument(last) or not last.reaches_cluster
    )
    is_blamed = re.search(r"(?i)\b(?:kubectl|oc|client)\b", report.title) or any(
        "panic:" in each.text for each in report.quotes
    )
    return last.tool if has_own_work or is_blamed else "kubernetes"


def runs_pods(report: Report, calls: list[Call], objects: list[Manifest]) -> bool:
    """Whether the report makes pods and is about what they do, which takes a kubelet."""
    writing = [each for each in calls if each.writes]
    waits = any(each.verb in (("logs",), ("rollout", "status")) for each in calls)
    waits |= any(
        re.search(r"(?i)=(ready|available|complete|running)", " ".join(each.words))
        for each in calls
        if each.verb == ("wait",)
    )
    waits |= any(each.flagged("--wait", "--atomic") for each in writing if each.tool == "helm")
    said = "\n".join([report.title, report.prose, *(each.text for each in report.quotes)])
    is_about_pods = bool(_OF_RUNNING_PODS.search(said)) and not any(each.tool == "helm" for each in calls)
    return makes_pods(calls, objects) and (waits or is_about_pods)


def makes_pods(calls: list[Call], objects: list[Manifest]) -> bool:
    by_command = any(
        each.writes and each.verb[-1] in ("run", "deploy", "deployment", "job", "cronjob", "cj") for each in calls
    )
    return by_command or any(each["kind"] in _WORKLOADS for each in objects)
