"""The API server's audit log, which tells what tools ask of a cluster that they reach directly."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

from kuberepro.kube.api_request import ApiRequest
from kuberepro.kube.certificates import Authority

ADMIN = "kuberepro-admin"  # we and the control plane; every other user's requests are logged

POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "rules": [
        {"level": "None", "users": [ADMIN, "system:apiserver", "system:kube-proxy"]},
        {"level": "None", "userGroups": ["system:nodes"]},
        {"level": "None", "nonResourceURLs": ["/api*", "/openapi*", "/version"]},
        {"level": "Request", "resources": [{"resources": ["services"]}], "verbs": ["create", "update", "patch"]},
        {"level": "Metadata"},
    ],
}

_METHODS = {"get": "GET", "list": "GET", "watch": "GET", "create": "POST", "update": "PUT"}
_METHODS |= {"deletecollection": "DELETE"}


@dataclass(frozen=True)
class AuditEvent:
    user: str
    method: str
    url: str
    body: Any  # only for Services
    code: int | None  # None in the entry that is written before the server acts
    received: float  # seconds since the epoch
    name: str  # of the object, which for a create is not in the URL

    @property
    def described(self) -> ApiRequest | None:
        request = ApiRequest.of(self.method, self.url)
        return replace(request, name=request.name or self.name) if request else None


@dataclass(frozen=True)
class Audit:
    """A cluster's audit log, and the authority that can give each case a user of its own in it."""

    log: Path
    authority: Authority


class AuditLog:
    """Reads the entries that are added from now on."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._unfinished_line = b""
        self._streaming: set[str] = set()  # the IDs of watches and the like whose answer has begun
        file.seek(0, os.SEEK_END)

    def new_requests(self) -> Iterator[AuditEvent]:
        whole_lines, _, self._unfinished_line = (self._unfinished_line + self._file.read()).rpartition(b"\n")
        for line in whole_lines.splitlines():
            entry = json.loads(line)
            if entry["auditID"] in self._streaming:
                continue
            if entry["stage"] == "ResponseStarted":
                self._streaming.add(entry["auditID"])
            answered = entry["stage"] != "RequestReceived"
            if not answered and entry["level"] == "Request":
                continue  # its body comes with the next entry
            yield AuditEvent(
                user=entry["user"].get("username", ""),
                method=_METHODS.get(entry["verb"], entry["verb"].upper()),
                url=entry["requestURI"],
                body=entry.get("requestObject"),
                code=entry.get("responseStatus", {}).get("code", 0) if answered else None,
                received=datetime.fromisoformat(entry["requestReceivedTimestamp"]).timestamp(),
                name=entry.get("objectRef", {}).get("name", ""),
            )
