"""The client through which a case's requests go. It asks the guard and the sharing rules, and records the answers."""

import json
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from kuberepro.backends.cluster import Cluster
from kuberepro.base.redaction import Redactor
from kuberepro.engine.tenants import Tenant
from kuberepro.guard.writes import Guard, Objection
from kuberepro.kube.api import JSON, Api, ApiError, Headers, Response, Stream, with_query
from kuberepro.kube.paths import READS, Target
from kuberepro.kube.tracker import Tracker


@dataclass
class Checks:
    """What each request passes. The clients of one case share it, whichever credentials they have."""

    cluster: Cluster
    tracker: Tracker
    redactor: Redactor
    guard: Guard | None
    tenant: Tenant | None
    refusal: str | None = None  # the guard's first

    def refuse(self, method: str, url: str, body: Any, accept: str, dry_run: Callable[[], Response]) -> Response | None:
        """The answer to a request that must not reach the server."""
        try:
            if self.guard:
                sent = body if isinstance(body, bytes) else json.dumps(body).encode()
                if answer := self.guard.check(method, url, sent, accept, dry_run):
                    return answer
        except Objection as objection:
            self.refusal = self.refusal or str(objection)
            return Response.refusal(403, f"refused by kuberepro: {objection}")
        if self.tenant and not self.tenant.admits(method, url, body):
            return Response.refusal(403, "refused by kuberepro: this case needs a cluster of its own")
        return None

    def changes_what_was_there(self, method: str, url: str) -> bool:
        """Whether the request makes a change that we cannot take back, on a cluster that later cases must use too."""
        target = Target.of(url)
        if self.guard or self.cluster.disposable or method in READS or not target or target.stores_nothing(method):
            return False
        if self.tracker.made_namespace(target.namespace) or (method == "POST" and target.subresource != "eviction"):
            return False
        if not target.name:
            return True
        found = self.cluster.api.read(f"{target.collection}/{target.name}")
        return found.code != 404 and not self.tracker.is_ours(found.object)


class CheckedApi(Api):
    """Shares the connections of the Api that it wraps."""

    def __init__(self, api: Api, checks: Checks) -> None:
        vars(self).update(vars(api))
        self.checks = checks

    def authorized_by(self, header: str) -> Api:
        return CheckedApi(super().authorized_by(header), self.checks)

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
        checks, url, send = self.checks, with_query(path, query), super().request
        target = Target.of(url)
        is_secret = bool(target and target.resource == "secrets")
        (checks.redactor.learn_sent if is_secret else checks.redactor.learn)(body)

        def dry_run() -> Response:
            as_json = {**(headers or {}), "Accept": JSON}
            return send(method, url, body, query={"dryRun": "All"}, headers=as_json, timeout=timeout)

        if refusal := checks.refuse(method, url, body, str((headers or {}).get("Accept", JSON)), dry_run):
            return refusal
        irreversible = checks.changes_what_was_there(method, url)
        response = send(method, url, body, headers=headers, timeout=timeout)
        if irreversible and not response.refused:
            checks.cluster.altered = f"it sent {method} {target}"
        if is_secret:
            checks.redactor.learn(response.object)
        elif response.object.get("kind") == "TokenRequest":
            checks.redactor.learn_secret_value(response.object.get("status", {}).get("token", ""))
        checks.tracker.note(url, response)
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
        self._check_connection(method, with_query(path, query))
        return super().stream(method, path, body, query=query, headers=headers)

    def tunnel(self, method: str, path: str, headers: Headers) -> socket.socket:
        self._check_connection("POST", path)  # whatever its method, it can change things
        return super().tunnel(method, path, headers)

    def _check_connection(self, method: str, url: str) -> None:
        no_dry_run = Response.refusal(403, "refused by kuberepro: this connection cannot be checked")
        if refusal := self.checks.refuse(method, url, None, JSON, lambda: no_dry_run):
            raise ApiError(f"{method} {url}", refusal)
