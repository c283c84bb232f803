"""Removes what cases have created on one cluster, and lets cases that need the same names take turns."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from kuberepro.backends.cluster import Cluster
from kuberepro.base.errors import Outage
from kuberepro.base.scheduling import Turns
from kuberepro.base.waiting import cancelled_by
from kuberepro.engine import deletion
from kuberepro.engine.checked_api import Checks
from kuberepro.engine.deletion import Deletion
from kuberepro.guard import dependents
from kuberepro.guard.writes import Guard
from kuberepro.kube.api import Object
from kuberepro.kube.discovery import Discovery, defined_by
from kuberepro.kube.tracker import Created

CLEANUP_SECONDS = 60


def names_taken_by(manifest: Object) -> set[str]:
    """What a cluster-scoped object occupies. Two CRDs with one kind would make that kind ambiguous to tools."""
    names = {f"{manifest['kind']}/{manifest.get('metadata', {}).get('name')}"}
    return names | {f"kind {resource.kind}" for resource in defined_by(manifest)}


class Cleaner:
    def __init__(self, cluster: Cluster, discovery: Discovery, *, guarded: bool) -> None:
        self._cluster = cluster
        self._discovery = discovery
        self._guarded = guarded
        self._turns = Turns()
        self._lock = threading.Lock()
        self._departing: list[Created] = []  # of cases that are over, and not yet seen to be gone

    @contextmanager
    def turn(self, names: set[Hashable]) -> Iterator[None]:
        """Holds the names, once no other case does and the last one's objects of those names are gone."""
        with self._turns.hold(names):
            leaving = [each for each in self._departing if names & names_taken_by(each.object)] if names else []
            if stuck := self._wait_until_gone(self._plan_deletion(leaving)):
                raise Outage(f"an earlier case's object is still there: {stuck[0]}")
            with self._lock:
                self._departing = [each for each in self._departing if each not in leaving]
            yield

    def remove(self, checks: Checks, spare: str | None = None, *, only_when_wanted: bool = False) -> list[str]:
        """Deletes what a client has created. On someone else's cluster it waits, and describes what would not go.

        With `only_when_wanted`, each object stays until another case needs its name.
        """
        objects = [each for each in reversed(checks.tracker.created) if each.path != spare]
        if not only_when_wanted and not self._cluster.faults():
            with cancelled_by(None):
                deletions = self._plan_deletion(objects, checks.guard)
                for each, policy in deletions:
                    deletion.delete(self._cluster.api, each, policy)
                if not self._cluster.ours:
                    return self._wait_until_gone(deletions)
        with self._lock:
            self._departing += objects
        return []

    def wait_for_departures(self) -> list[str]:
        """Describes the deleted objects that do not go. Namespaces take 5 s and are not waited for."""
        with self._lock:
            leaving, self._departing = self._departing, []
        if self._cluster.faults():
            return []
        others = [each for each in leaving if each.object["kind"] != "Namespace"]
        return self._wait_until_gone(self._plan_deletion(others))

    def _plan_deletion(self, objects: list[Created], guard: Guard | None = None) -> list[Deletion]:
        if not self._guarded:
            return [(each, "Background") for each in objects]
        lent = {item["metadata"]["uid"] for _, item in guard.lent.objects} if guard and guard.lent else set()
        try:
            return dependents.plan(self._cluster.api, self._discovery, objects, lent)
        except Outage:  # what depends on them cannot be told
            return [(each, "Orphan") for each in objects]

    def _wait_until_gone(self, deletions: list[Deletion]) -> list[str]:
        stuck = deletion.wait_until_gone(self._cluster.api, deletions, CLEANUP_SECONDS, force=self._cluster.ours)
        for group in {resource.group for each, _ in deletions for resource in defined_by(each.object)}:
            self._discovery.forget(group)
        return stuck
