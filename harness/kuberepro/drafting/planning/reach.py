"""What a report's objects and calls could do beyond the case, though their form is plain."""

import re

from kuberepro.drafting.planning.calls import KUBECTL_LIKE, Call
from kuberepro.drafting.report import Report

_CALLS_A_SERVER = re.compile(r"(?i)client_?config|kind\W{1,5}APIService|kubernetes_api_service")
_URL = re.compile(r"(?i)\burl\W{1,20}https?:")
_OF_THE_SYSTEM = re.compile(r"""(?m)^ {0,4}"?namespace"? *+[:=] *+["']?kube-(?:system|public|node-lease)\b""")
_CLUSTER_SCOPED = re.compile(
    r"(?i)(?:ns|namespaces?|projects?|no|nodes?|crds?|customresourcedefinitions?|clusterroles?|clusterrolebindings?|pv"
    r"|persistentvolumes?|sc|storageclass(?:es)?|pc|priorityclass(?:es)?|apiservices?|csr|certificatesigningrequests?"
    r"|\w+webhookconfigurations?|\w+admissionpolic\w+|flowschemas?|prioritylevelconfigurations?|csi(?:driver|node)s?"
    r"|(?:ingress|runtime|device)class(?:es)?|servicecidrs?|ip|ipaddress(?:es)?|volumeattachments?)(?:\..*)?"
)


class Reach:
    def __init__(self, report: Report, calls: list[Call]) -> None:
        texts = [each.text for each in (*report.files, *filter(None, (call.stdin for call in calls)))]
        texts += [str(each.manifest) for each in report.objects] + [" ".join(each.words) for each in calls]
        self._has_external_name = any("externalname" in text.lower() for text in texts)
        self._own_names = {each.name for each in report.objects} | {"default"}
        self._own_names |= {
            each.value or "" for call in calls if call.verb[0] in ("create", "new-project") for each in call.positional
        }
        self._own_names |= {each.value or "" for call in calls for each in call.flagged("-n", "--namespace")}

    def of_sending(self, text: str) -> str | None:
        """Why the manifests in this text must not be sent unreviewed, if they must not."""
        if _CALLS_A_SERVER.search(text) and (_URL.search(text) or self._has_external_name):
            return "it has a webhook or an API that is served elsewhere, which the API server would call"
        return "it changes a namespace of the cluster's own" if _OF_THE_SYSTEM.search(text) else None

    def of_call(self, call: Call) -> str | None:
        """A call may change an object outside any namespace only if the report has made that object."""
        if call.tool not in KUBECTL_LIKE or not call.writes or not call.positional or call.verb[0] in ("create", "run"):
            return None
        first, *rest = words = [each.value or "" for each in call.positional if "=" not in (each.value or "")] or [""]
        if "/" in first:
            targets = [(word.partition("/")[0], word.partition("/")[2]) for word in words if "/" in word]
        else:
            targets = [(kind, name) for kind in first.split(",") for name in rest or [""] if not name.endswith("-")]
        for kind, name in targets:
            if _CLUSTER_SCOPED.fullmatch(kind) and (name not in self._own_names - {""} or name.startswith("kube-")):
                return f"it changes {f'{kind} {name}'.strip():.80}, which belongs to the whole cluster"
        return None
