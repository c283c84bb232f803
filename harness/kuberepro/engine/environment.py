"""A running cluster, with what its cases share."""

import os
import threading
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from kuberepro.backends.cluster import Cluster
from kuberepro.base.errors import CleanupFailed, Outage
from kuberepro.base.redaction import Redactor
from kuberepro.base.scheduling import Once, Slots, Turns
from kuberepro.base.waiting import cancelled_by
from kuberepro.base.watchdog import ending_daemons, scratch
from kuberepro.engine import cleanup
from kuberepro.engine.checked_api import CheckedApi, Checks
from kuberepro.engine.kinds import CustomKinds
from kuberepro.engine.tenants import Company, Tenant, Tenants
from kuberepro.guard import dependents
from kuberepro.guard.writes import Guard
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Object
from kuberepro.kube.audit import AuditLog
from kuberepro.kube.discovery import Discovery, defined_by
from kuberepro.kube.tracker import Created, Tracker
from kuberepro.options import Options

CLEANUP_SECONDS = 60

# Commands are heavy, unlike waits. Too many at once starve the API server, and run into their time limits.
command_slots = Slots(4 * (os.cpu_count() or 1))


def names_taken_by(manifest: Object) -> set[str]:
    """What a cluster-scoped object occupies. Two CRDs with one kind would make that kind ambiguous to tools."""
    names = {f"{manifest['kind']}/{manifest.get('metadata', {}).get('name')}"}
    return names | {f"kind {resource.kind}" for resource in defined_by(manifest)}


class Environment:
    """What it sets up for its cases is undone when `stack` closes."""

    def __init__(self, stack: ExitStack, cluster: Cluster, options: Options, company: Company) -> None:
        self.cluster = cluster
        self.options = options
        self.stack = stack
        self.discovery = Discovery(cluster.api)
        self.folder: Path = stack.enter_context(scratch())
        stack.enter_context(ending_daemons(self.folder))
        audit_log = AuditLog(stack.enter_context(cluster.audit.log.open("rb"))) if cluster.audit else None
        self.tenants = Tenants(audit_log, company, cluster.kubelet)
        self.kinds = CustomKinds(cluster)
        self.api: CheckedApi = self.new_api(None)
        self.once = Once()  # for what its cases share, such as a subject's CRDs
        self._lock = threading.Lock()
        self._turns = Turns()
        self._departing: list[Created] = []
        stack.callback(self._tidy)

    @property
    def guarded(self) -> bool:
        return not self.cluster.ours and not self.options.throwaway_cluster

    @property
    def may_create_cluster_objects(self) -> bool:
        return not self.guarded or self.options.allow_cluster_writes

    def new_api(self, tenant: Tenant | None) -> CheckedApi:
        """A client with a tracker of its own: for one attempt, or with None for what the cases share."""
        api, tracker = (
            self.cluster.api,
            Tracker(self.cluster.api, self.discovery, self.api.checks.tracker if tenant else None),
        )
        namespace, writes = tenant.namespace if tenant else "kuberepro", self.options.allow_cluster_writes
        guard = Guard(api, self.discovery, tracker, namespace, cluster_writes=writes) if self.guarded else None
        return CheckedApi(api, Checks(self.cluster, tracker, Redactor(), guard, tenant))

    def kubeconfig(self) -> str:
        """Where a person finds this cluster's kubeconfig."""
        if not self.cluster.access:
            return str(self.options.kubeconfig or "your own kubeconfig")
        return self.cluster.kubeconfig or str(kubeconfig.write(self.folder / "kubeconfig", self.cluster.access))

    def upgrade(self, version: str | None) -> str:
        assert self.cluster.upgrade
        reported = self.cluster.upgrade(version)
        self.discovery = Discovery(self.cluster.api)
        return reported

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
        api, objects = self.cluster.api, [each for each in reversed(checks.tracker.created) if each.path != spare]
        if not only_when_wanted and not self.cluster.faults():
            with cancelled_by(None):
                deletions = self._plan_deletion(objects, checks.guard)
                for each, policy in deletions:
                    cleanup.delete(api, each, policy)
                if not self.cluster.ours:
                    return self._wait_until_gone(deletions)
        with self._lock:
            self._departing += objects
        return []

    def _plan_deletion(self, objects: list[Created], guard: Guard | None = None) -> list[cleanup.Deletion]:
        if not self.guarded:
            return [(each, "Background") for each in objects]
        lent = {item["metadata"]["uid"] for _, item in guard.lent.objects} if guard and guard.lent else set()
        try:
            return dependents.plan(self.cluster.api, self.discovery, objects, lent)
        except Outage:  # what depends on them cannot be told
            return [(each, "Orphan") for each in objects]

    def _wait_until_gone(self, deletions: list[cleanup.Deletion]) -> list[str]:
        stuck = cleanup.wait_until_gone(self.cluster.api, deletions, CLEANUP_SECONDS, force=self.cluster.ours)
        for group in {resource.group for each, _ in deletions for resource in defined_by(each.object)}:
            self.discovery.forget(group)
        return stuck

    def wait_for_departures(self) -> list[str]:
        """Namespaces aside: they take 5 s to go, and their names are never used again."""
        with self._lock:
            leaving, self._departing = self._departing, []
        if self.cluster.faults():
            return []
        return self._wait_until_gone(
            self._plan_deletion([each for each in leaving if each.object["kind"] != "Namespace"])
        )

    def _tidy(self) -> None:
        if self.cluster.kept or self.cluster.disposable:
            return
        with cancelled_by(None):
            stuck = self.remove(self.api.checks) + self.wait_for_departures()  # a later run will want these names
        if stuck:
            raise CleanupFailed(f"left behind: {', '.join(stuck)}")
