"""Decides whether a request may be sent to a cluster that we did not start.

A write is first made as a dry run. That gives the object as the server would store it, with its defaults, whatever
form the request has. The object must then be on the list of safe kinds and fields.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from kuberepro.guard import preemption, safe_kinds
from kuberepro.guard.waiting import Waiting, references
from kuberepro.kube.api import Api, Object, Response
from kuberepro.kube.discovery import Discovery
from kuberepro.kube.inventory import IN_EVERY_NAMESPACE, Inventory
from kuberepro.kube.paths import READS, Target
from kuberepro.kube.tracker import Tracker

HINT = "on a cluster that you can throw away, add --throwaway-cluster"

_ACTIONS_ON_OWN_OBJECTS = ("attach", "eviction", "exec", "portforward", "scale", "token")
_ORPHAN_BY_DEFAULT = ("jobs.batch", "cronjobs.batch", "replicationcontrollers")
_OTHER_FORMS = re.compile("yaml|protobuf|cbor|as=")
_NO_NAME = "<no name of its own>"
_PARTS_OF_OBJECTS = ("", "status", "resize")


class Objection(Exception):
    """The request is not known to be safe, for the reason given."""


class Guard:
    def __init__(
        self, api: Api, discovery: Discovery, tracker: Tracker, namespace: str, *, cluster_writes: bool
    ) -> None:
        self.lent: Inventory | None = None  # what the namespace held before the case, if it is not the case's own
        self._api = api
        self._waiting = Waiting(api, discovery, tracker)
        self._tracker = tracker
        self._namespace = namespace
        self._cluster_writes = cluster_writes

    def check(
        self, method: str, url: str, body: bytes, accept: str, dry_run: Callable[[], Response]
    ) -> Response | None:
        """Raises Objection unless the request is safe. If the server refuses its dry run, that answer is given."""
        target = Target.of(url)
        if method in READS and not (target and target.subresource == "proxy"):  # what is behind that may act on a GET
            return None
        if not target:
            raise Objection(f"it would {method} {url} on a cluster that we did not start")
        if target.stores_nothing(method):
            return None
        at_home = self._tracker.made_namespace(target.namespace)
        if not at_home:
            self._check_owner(method, target)
            if method != "DELETE" and _OTHER_FORMS.search(accept):  # clean-up needs the UID, from a JSON answer
                raise Objection(f"it would write {target} with Accept: {accept}, so we could not clean it up")
        if method == "DELETE" and not target.subresource:
            if target.namespace and not at_home and _orphans_dependents(target, url, body):
                raise Objection(f"it would delete {target} and leave its dependents behind in your namespace")
            return None
        allowed = self._allowed_fields(target, at_home)
        if target.subresource in _ACTIONS_ON_OWN_OBJECTS:
            return None
        if target.subresource not in _PARTS_OF_OBJECTS:
            raise Objection(f"it would use the {target.subresource} of {target}, which is not known to be safe; {HINT}")
        answer = dry_run()
        if not answer.ok:
            return answer
        if problem := next(self._problems(target, answer.object, allowed, body), None):
            name = answer.object.get("metadata", {}).get("name")
            raise Objection(f"it would write {answer.object.get('kind')} {name}, whose {problem}; {HINT}")
        return None

    def _check_owner(self, method: str, target: Target) -> None:
        """Outside its own namespaces, a case may only create objects, and change those that it created."""
        if target.name:
            found = self._api.read(f"{target.collection}/{target.name}")
            if found.ok and self._tracker.is_ours(found.object):
                return
            if found.code != 404:
                raise Objection(f"it would change {target}, which it did not create")
        elif method != "POST":
            raise Objection(f"it would {method} all {target}, on a cluster that we did not start")
        if method == "DELETE" or (self.lent and target.namespace == self._namespace):
            return
        if target.namespace:
            raise Objection(f"it would create {target}, outside its own namespace; {HINT}")
        if not self._cluster_writes:
            raise Objection(f"it would create {target} outside its own namespace, which takes --allow-cluster-writes")

    def _allowed_fields(self, target: Target, at_home: bool) -> Any:
        resource = target.resource
        listed = safe_kinds.section("namespaced" if target.namespace else "cluster")
        has_no_operator = self._tracker.made_crd(resource)
        if resource not in listed and not has_no_operator:
            raise Objection(f"it would write {target}, a kind whose effects are not known to stay in the case; {HINT}")
        if self.lent and not at_home and not has_no_operator and not self._fits_lent_namespace(target, self.lent):
            raise Objection(
                f"it would write {target}, which could act on what the namespace {self._namespace} holds; "
                "leave out --namespace, or name an empty one"
            )
        return "any" if has_no_operator else listed[resource]

    @staticmethod
    def _fits_lent_namespace(target: Target, lent: Inventory) -> bool:
        plain = safe_kinds.section("plain_data")
        if not target.namespace:
            return target.group != "admissionregistration.k8s.io"  # confined to the namespace is not enough here
        holds_only_data = lent.complete and all(resource.qualified_name in plain for resource, _ in lent.objects)
        return target.resource in plain or (
            holds_only_data and target.resource not in safe_kinds.section("namespace_wide")
        )

    def _problems(self, target: Target, stored: Object, allowed: Any, body: bytes) -> Iterator[str]:
        """Each way in which the object could reach outside the case, beginning with the field."""
        if field := safe_kinds.unsafe_field(stored, allowed, self._own_name, self._tracker.names):
            yield f"{field} is not known to stay inside the case"
        if key := safe_kinds.unsafe_key(stored, body):
            yield f"{key} could be an order to something outside the case"
        for spec in preemption.pod_specs(stored) if allowed != "any" else ():
            if danger := preemption.danger(self._api, spec, self._namespace):
                yield danger
        if not target.namespace:
            yield from self._waiting.objects_that_would_take(target.resource, stored, self._own_name)
        elif self.lent and target.namespace == self._namespace:
            yield from _ties(stored, self.lent, body)

    @property
    def _own_name(self) -> str:
        """A name that only the case's objects can contain. That of a lent namespace could be part of anything."""
        return _NO_NAME if self.lent else self._namespace


def _ties(stored: Object, lent: Inventory, body: bytes) -> Iterator[str]:
    """How the object and those that were in the lent namespace before refer to one another."""
    metadata = stored["metadata"]
    owners = {each["uid"] for each in metadata.get("ownerReferences") or []}
    named = {name for name in references(stored) if name.encode() in body and name not in IN_EVERY_NAMESPACE}
    named.discard(metadata["namespace"])
    for resource, item in lent.objects:
        theirs = f"{resource.plural}/{item['metadata']['name']}"
        if metadata["name"] in references(item) and resource.plural != "events":
            yield f"name is one that {theirs} refers to"
        if item["metadata"]["uid"] in owners or item["metadata"]["name"] in named:
            yield f"fields refer to {theirs}, which was there before"


def _orphans_dependents(target: Target, url: str, body: bytes) -> bool:
    request = url.partition("?")[2] + body.decode(errors="replace")
    cascades = "Background" in request or "Foreground" in request
    return "orphan" in request.lower() or (target.resource in _ORPHAN_BY_DEFAULT and not cascades)
