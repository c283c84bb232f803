"""The attempts on one cluster, and whether each has kept to what is harmless to the others.

Our own requests, and those that pass our proxy, are checked before they are sent. Tools that reach the server directly
are seen in its audit log, which has an entry before the server acts. By then the harm may be done, so the cluster is
spoiled, and every attempt on it is made again elsewhere.
"""

import re
import threading
import time
from dataclasses import dataclass
from typing import Any

from kuberepro.base.errors import Disturbed, NeedsOwnCluster
from kuberepro.engine import admission, sharing
from kuberepro.engine.sharing import Claim
from kuberepro.engine.traffic import RequestLog
from kuberepro.kube import bodies
from kuberepro.kube.api import REFUSALS
from kuberepro.kube.audit import AuditEvent, AuditLog
from kuberepro.kube.paths import READS, Target

CASE_LABEL = "kuberepro/case"

_ID_ENDING = re.compile(r"-[0-9a-f]{6}")
# A case that uses none of these gives the controller manager nothing to do with its custom kinds.
_KINDS_THAT_NAME_OTHERS = ("resourcequotas", "horizontalpodautoscalers.autoscaling", "poddisruptionbudgets.policy")
_STATISTICS = re.compile(r"/proxy/(stats|metrics/(cadvisor|resource))|/metrics\.k8s\.io/|command=[^&]*cgroup")
_GARBAGE_COLLECTION = re.compile("ownerReferences|propagationPolicy|orphanDependents|foregroundDeletion|^orphan$")


@dataclass(frozen=True)
class Company:
    """What the attempts that are planned for a cluster bring to it."""

    shared: bool = False  # more than one attempt has run or will run there
    crds: frozenset[str] = frozenset()
    nodes: bool = False
    mixed: bool = False  # they are of several scenarios


@dataclass(frozen=True)
class Needs:
    """What one attempt brings."""

    own_crds: frozenset[str] = frozenset()
    subject_crds: frozenset[str] = frozenset()  # shared with the other attempts of its subject


class Tenant:
    """One attempt."""

    def __init__(self, tenants: "Tenants", claim: Claim, needs: Needs) -> None:
        self.id = claim.id
        self.namespace = claim.namespace
        self.crds = needs.own_crds | needs.subject_crds
        self.user = f"kuberepro-{claim.id}"  # its tools' name in the audit log
        self.offence: str | None = None  # why it cannot stay on a shared cluster
        self.relies_on_controllers = False  # on their knowing its custom kinds
        self.written: set[str] = set()  # resources
        self.wrote_pod_status = False
        self.statistics_read: str | None = None  # the first request of its own for what cgroups measure
        self.lagging_writes: dict[Target, float] = {}  # those that may not be in effect yet, with their times
        self.failed_requests: list[str] = []  # those of its tools that met an outage
        self.sensitive_requests: list[tuple[str, Target]] = []  # those that could carry a Secret's value
        self.subject_requests = RequestLog()
        self._tenants = tenants
        self._claim = claim

    @property
    def has_neighbours(self) -> bool:
        return self._tenants.company.shared

    def admits(self, method: str, url: str, body: Any = None) -> bool:
        """Whether a request may be sent. If not, the attempt is over, and `check` says so."""
        objection = sharing.objection(self._claim, method, url, body)
        if objection and self.has_neighbours:
            self.offence = self.offence or objection
            return False
        self._note(method, url, body, objection)
        return True

    def has_sent(self, request: AuditEvent) -> None:
        """Takes note of a request that reached the server without our say."""
        objection = sharing.objection(self._claim, request.method, request.url, request.body)
        if objection and self.has_neighbours:
            self.offence = self.offence or objection
        self._note(request.method, request.url, request.body, objection)
        if request.code is not None:
            self.note_answer(request.method, request.url, request.code)

    def note_answer(self, method: str, url: str, code: int) -> None:
        """Takes note of the answer that a tool got. Tools wait out a 429 themselves."""
        target = Target.of(url)
        if target and code not in (*REFUSALS, 401, 429) and not 100 <= code < 400:
            self.failed_requests.append(f"{method} {target} got {f'HTTP {code}' if code else 'no answer'}")

    def check_filtered_list(self, url: str) -> None:
        if self.has_neighbours and (objection := sharing.objection_to_filtered_list(self._claim, url)):
            self.offence = self.offence or objection
            raise NeedsOwnCluster(objection)

    def check_no_neighbours_nodes(self) -> None:
        """For a check that reads the scheduler's message, which counts every node and says what is wrong with each."""
        if self.has_neighbours and self._tenants.company.nodes:
            self.offence = self.offence or "it reads the scheduler's message, which tells of other cases' nodes"
            raise NeedsOwnCluster(self.offence)

    def owns_namespace(self, name: str) -> bool:
        """Alone on a cluster, it answers for every namespace."""
        return self.id in name or not self.has_neighbours

    def is_a_neighbours(self, name: str) -> bool:
        return any(other in name for other in self._tenants.ids_in(name) if other != self.id)

    def check(self) -> None:
        """Raises if what the attempt has seen so far does not count."""
        self._tenants.read_audit_log()
        if self.offence:
            raise NeedsOwnCluster(self.offence)
        if self.has_neighbours and self._tenants.spoiled:
            raise Disturbed(self._tenants.spoiled)

    def _note(self, method: str, url: str, body: Any, objection: str | None) -> None:
        target = Target.of(url)
        if target and _is_sensitive(target):
            self.sensitive_requests.append((method, target))
        if found := _STATISTICS.search(url):
            self.statistics_read = self.statistics_read or found[0]
        if method in READS or not target or target.stores_nothing(method):
            return
        self.wrote_pod_status |= (target.resource, target.subresource) == ("pods", "status")
        self.written.add(target.resource)
        if admission.acts_later(target):
            self.lagging_writes[target] = time.monotonic()
        self.relies_on_controllers |= relies_on_controllers(method, url, body)
        if objection:
            self._tenants.spoil(f"{self.id}: {objection}")
        elif target.namespace != self.namespace:
            self._tenants.changed = True


def _is_sensitive(target: Target) -> bool:
    """Whether it is for a Secret, a token or the inside of a pod."""
    inside_a_pod = target.subresource in ("log", "exec", "attach", "portforward", "proxy")
    return target.resource == "secrets" or target.subresource == "token" or inside_a_pod


def relies_on_controllers(method: str, url: str, body: Any) -> bool:
    """Whether the write could make the controller manager look at a custom kind."""
    target = Target.of(url)
    if method in READS or not target:
        return False
    words = [url, *(word for pair in bodies.fields(bodies.parsed(body)) for word in _words(*pair))]
    return target.resource in _KINDS_THAT_NAME_OTHERS or any(map(_GARBAGE_COLLECTION.search, words))


def _words(key: str, value: Any) -> list[str]:
    return [str(each) for each in value] if key == "finalizers" and isinstance(value, list) else [key]


class Tenants:
    def __init__(self, audit_log: AuditLog | None, company: Company, kubelet: bool) -> None:
        self.company = company
        self.spoiled: str | None = None  # what was done to the cluster that may affect anyone
        self.changed = False  # it has more than its first objects and the cases' namespaces
        self._audit_log = audit_log
        self._kubelet = kubelet
        self._lock = threading.Lock()
        self._by_user: dict[str, Tenant] = {}
        self._logs_by_user: dict[str, RequestLog] = {}
        self._ids_by_ending: dict[str, list[str]] = {}

    def add(self, case_id: str, namespace: str, needs: Needs, *, keeps_to_own_nodes: bool) -> Tenant:
        company = self.company
        others = company.crds - needs.own_crds - needs.subject_crds
        claim = Claim(
            case_id, namespace, needs.own_crds, others, company.nodes and not keeps_to_own_nodes, self._kubelet
        )
        tenant = Tenant(self, claim, needs)
        with self._lock:
            self._by_user[tenant.user] = tenant
            self._ids_by_ending.setdefault(case_id[-7:], []).append(case_id)
        return tenant

    def add_user(self, user: str, tenant: Tenant, log: RequestLog | None) -> None:
        """Counts another user's requests as the tenant's, and adds them to the log if one is given."""
        with self._lock:
            self._by_user[user] = tenant
            if log:
                self._logs_by_user[user] = log

    def ids_in(self, name: str) -> list[str]:
        """The IDs that may be part of the name."""
        return [each for ending in _ID_ENDING.findall(name) for each in self._ids_by_ending.get(ending, [])]

    def spoil(self, reason: str) -> None:
        self.spoiled = self.spoiled or reason
        self.changed = True

    def read_audit_log(self) -> None:
        if not self._audit_log:
            return
        with self._lock:
            for request in self._audit_log.new_requests():
                if request.code is not None and request.user in self._logs_by_user:
                    self._logs_by_user[request.user].add(request.described, request.code, request.received)
                if tenant := self._sender_of(request):
                    tenant.has_sent(request)
                elif request.method not in READS and request.user:
                    self.spoil(f"{request.user} sent {request.method} {request.url}")

    def _sender_of(self, request: AuditEvent) -> Tenant | None:
        """A tool may also use the token of a ServiceAccount of its case."""
        if request.user in self._by_user:
            return self._by_user[request.user]
        owners = [each for each in self.ids_in(request.user) if each in request.user]
        return self._by_user[f"kuberepro-{owners[0]}"] if owners else None
