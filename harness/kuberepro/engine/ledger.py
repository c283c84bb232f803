"""Records what we create, by UID, and on a cluster we did not start refuses to touch anything else."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kuberepro.base.redaction import Redactor
from kuberepro.engine.bystanders import endangered
from kuberepro.engine.tenants import Tenant
from kuberepro.kube.api import Api, ApiError, Headers, Object, Response, Stream, with_query
from kuberepro.kube.discovery import Discovery, UnknownKind
from kuberepro.kube.paths import Target


@dataclass(frozen=True)
class Created:
    path: str
    uid: str
    object: Object


class Ledger:
    def __init__(
        self, api: Api, discovery: Discovery, tenant: Tenant | None, *, guarded: bool, cluster_writes: bool
    ) -> None:
        self.created: list[Created] = []
        self.refusal: str | None = None  # the first one
        self.lent: str | None = None  # a namespace that is not ours, in which we may create
        self.redactor = Redactor()
        self.api = _Recording(api, self)
        self._plain = api
        self._discovery = discovery
        self._tenant = tenant
        self._guarded = guarded
        self._cluster_writes = cluster_writes

    def refuse(self, method: str, url: str, body: Any) -> Response | None:
        """Our own answer to a request that must not reach the server."""
        if objection := self.objection(method, url):
            self.refusal = self.refusal or objection
            return Response.refusal(403, f"refused by kuberepro: {objection}")
        if self._tenant and not self._tenant.admits(method, url, body):
            return Response.refusal(403, "refused by kuberepro: this case needs a cluster of its own")
        return None

    def objection(self, method: str, url: str) -> str | None:
        if not self._guarded or method in ("GET", "HEAD", "OPTIONS"):
            return None
        target = Target.of(url)
        if not target:
            return f"it would {method} {url} on a cluster that we did not start"
        if target.stores_nothing(method):
            return None
        at_home = self._made_namespace(target.namespace)
        if method != "DELETE" and (danger := endangered(self._plain, target, self._is_ours, own_namespace=at_home)):
            return danger
        if at_home:
            return None
        if target.name:
            found = self._plain.read(f"{target.collection}/{target.name}")
            if found.code != 404:
                allowed = found.ok and self._is_ours(found.object)
                return None if allowed else f"it would change {target}, which it did not create"
        elif method != "POST":
            return f"it would {method} all {target}, on a cluster that we did not start"
        if method == "DELETE" or self._cluster_writes or (self.lent and target.namespace == self.lent):
            return None
        return f"it would create {target} outside its own namespace, which takes --allow-cluster-writes"

    def note(self, url: str, response: Response) -> None:
        target = Target.of(url)
        if target and target.plural == "secrets":
            self.redactor.learn(response.object)
        metadata = response.object.get("metadata", {}) if response.code == 201 else {}
        stored = target and "uid" in metadata and not target.subresource and not target.dry_run
        if target and stored and not self._made_namespace(target.namespace):
            self.add(f"{target.collection}/{metadata['name']}", response.object)

    def add(self, path: str, stored: Object) -> None:
        if not self._made(stored["metadata"]["uid"]):
            self.created.append(Created(path, stored["metadata"]["uid"], stored))

    def _made(self, uid: str) -> bool:
        return any(each.uid == uid for each in self.created)

    def _made_namespace(self, name: str) -> bool:
        return any(each.path == f"/api/v1/namespaces/{name}" for each in self.created)

    def _is_ours(self, stored: Object, depth: int = 5) -> bool:
        """We made it, or a controller made it for something of ours."""
        metadata = stored.get("metadata", {})
        if self._made(metadata.get("uid", "")):
            return True
        for owner in metadata.get("ownerReferences", []) if depth else []:
            try:
                resource = self._discovery.of_kind(owner["apiVersion"], owner["kind"])
            except UnknownKind:
                continue
            found = self._plain.read(resource.path(metadata.get("namespace"), owner["name"])).object
            if found.get("metadata", {}).get("uid") == owner["uid"] and self._is_ours(found, depth - 1):
                return True
        return False


class _Recording(Api):
    """Shares the connections of the Api that it wraps."""

    def __init__(self, api: Api, ledger: Ledger) -> None:
        vars(self).update(vars(api))
        self._ledger = ledger

    def authorized_by(self, header: str) -> Api:
        return _Recording(super().authorized_by(header), self._ledger)

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, str] | None = None,
        headers: Headers | None = None,
        timeout: float = 30,
    ) -> Response:
        url = with_query(path, query)
        (self._ledger.redactor.learn_sent if "/secrets" in path else self._ledger.redactor.learn)(body)
        if refusal := self._ledger.refuse(method, url, body):
            return refusal
        response = super().request(method, url, body, headers=headers, timeout=timeout)
        self._ledger.note(url, response)
        return response

    def stream(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        *,
        query: Mapping[str, str] | None = None,
        headers: Headers | None = None,
    ) -> Stream:
        if refusal := self._ledger.refuse(method, with_query(path, query), body):
            raise ApiError(f"{method} {path}", refusal)
        return super().stream(method, path, body, query=query, headers=headers)

    def tunnel(self, method: str, path: str, headers: Headers) -> socket.socket:
        if refusal := self._ledger.refuse("POST", path, None):  # whatever its method, it can change things
            raise ApiError(f"{method} {path}", refusal)
        return super().tunnel(method, path, headers)
