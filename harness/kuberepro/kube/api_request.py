"""A request to the API as RBAC and the audit log describe it: a verb on a resource."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Self
from urllib.parse import parse_qs, urlsplit

from kuberepro.kube.paths import Target

Verb = Literal["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]

_VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}
_PROTOBUF = b"k8s\0"


@dataclass(frozen=True)
class ApiRequest:
    verb: str
    group: str
    resource: str  # the plural
    subresource: str
    namespace: str
    name: str

    @classmethod
    def of(cls, method: str, url: str, body: bytes = b"") -> Self | None:
        """None for a path that is no resource's, such as discovery."""
        target = Target.of(url)
        if not target:
            return None
        verb, name = _VERBS.get(method, "get"), target.name
        query = parse_qs(urlsplit(url).query)
        is_old_watch = urlsplit(url).path.startswith(f"{target.root}/watch/")
        if verb == "get" and (is_old_watch or not name):
            is_watch = is_old_watch or query.get("watch", ["false"])[0].lower() not in ("false", "0")
            verb = "watch" if is_watch else "list"
            field, _, value = query.get("fieldSelector", [""])[0].partition("=")
            if not name and field == "metadata.name" and "," not in value:
                name = value.lstrip("=")
        elif verb == "delete" and not name:
            verb = "deletecollection"
        elif verb == "create" and not name:
            name = _name_in(body)
        return cls(verb, target.group, target.plural, target.subresource, target.namespace, name)

    def __str__(self) -> str:
        resource = f"{self.resource}/{self.subresource}" if self.subresource else self.resource
        return " ".join(filter(None, (self.verb, resource, self.name)))


def _name_in(body: bytes) -> str:
    """The name of the object in a JSON or protobuf body, or nothing."""
    with suppress(ValueError, LookupError, TypeError):
        if not body.startswith(_PROTOBUF):
            return str(json.loads(body)["metadata"]["name"])
        message = body.removeprefix(_PROTOBUF)
        for number in (2, 1, 1):  # the envelope's object, its metadata, and the name in that
            message = dict(_leading_fields(message))[number]
        return message.decode()
    return ""


def _leading_fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """The first two fields of a protobuf message, by number, as long as they are strings or messages."""
    position = 0
    for _ in range(2):
        if position >= len(message) or message[position] & 0x87 != 2:
            return
        number, length, shift = message[position] >> 3, 0, 0
        while True:
            position += 1
            length |= (message[position] & 0x7F) << shift
            shift += 7
            if message[position] < 0x80:
                break
        yield number, message[position + 1 : position + 1 + length]
        position += 1 + length
