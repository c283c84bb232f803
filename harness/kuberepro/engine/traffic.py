"""The API requests that the subject has made, and choosing among them."""

from dataclasses import dataclass
from typing import Any

from kuberepro.kube.api_request import ApiRequest
from kuberepro.kube.discovery import Resource


@dataclass(frozen=True)
class RequestMatcher:
    """A filter with its values filled in and its resource looked up. What is empty matches anything."""

    verbs: tuple[str, ...] = ()
    resource: Resource | None = None
    subresource: str = ""
    name: str = ""
    namespace: str = ""

    def matches(self, request: ApiRequest) -> bool:
        if self.verbs and request.verb not in self.verbs:
            return False
        if self.resource and (request.group, request.resource) != (self.resource.group, self.resource.plural):
            return False
        pairs = (self.subresource, request.subresource), (self.name, request.name), (self.namespace, request.namespace)
        return all(wanted in ("", actual) for wanted, actual in pairs)


@dataclass(frozen=True)
class AnsweredRequest:
    request: ApiRequest
    code: int  # 0 if the server could not be reached
    time: float  # when it was received, in seconds since the epoch
    injected: bool = False  # a fault gave the answer

    @property
    def failed(self) -> bool:
        """Whether it went wrong. Looking for an object that is not there, or deleting it, is normal."""
        if self.code == 404 and self.request.verb in ("get", "delete") and not self.injected:
            return False
        return not 100 <= self.code < 400


class RequestLog:
    """Any thread may add to it."""

    def __init__(self) -> None:
        self.entries: list[AnsweredRequest] = []

    def add(self, request: ApiRequest | None, code: int, time: float, *, injected: bool = False) -> None:
        if request:
            self.entries.append(AnsweredRequest(request, code, time, injected))

    def items(self, matcher: RequestMatcher, since: float = 0) -> list[dict[str, Any]]:
        """The matching requests as checks see them, in the order in which they were answered."""
        chosen = (each for each in self.entries.copy() if each.time >= since and matcher.matches(each.request))
        return [{**vars(each.request), "code": each.code, "time": each.time} for each in chosen]
