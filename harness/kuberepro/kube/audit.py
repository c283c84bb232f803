"""The API server's audit log, which tells what tools ask of a cluster that they reach directly."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from kuberepro.kube.certificates import Authority

ADMIN = "kuberepro-admin"  # we and the control plane; every other user's requests are logged

POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["ResponseStarted"],
    "rules": [
        {"level": "None", "users": [ADMIN, "system:apiserver"]},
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
        file.seek(0, os.SEEK_END)

    def new_requests(self) -> Iterator[AuditEvent]:
        whole_lines, _, self._unfinished_line = (self._unfinished_line + self._file.read()).rpartition(b"\n")
        for line in whole_lines.splitlines():
            entry = json.loads(line)
            answered = entry["stage"] != "RequestReceived"
            if not answered and entry["level"] == "Request":
                continue  # its body comes with the next entry
            yield AuditEvent(
                user=entry["user"].get("username", ""),
                method=_METHODS.get(entry["verb"], entry["verb"].upper()),
                url=entry["requestURI"],
                body=entry.get("requestObject"),
                code=entry.get("responseStatus", {}).get("code", 0) if answered else None,
            )
