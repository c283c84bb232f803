"""A running cluster, with what its cases share."""

import os
import threading
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from kuberepro.backends.cluster import Cluster
from kuberepro.base.errors import CleanupFailed, Outage
from kuberepro.base.lifelines import ending_daemons, scratch
from kuberepro.base.scheduling import Once, Slots, Turns
from kuberepro.base.waiting import cancelled_by
from kuberepro.engine import cleanup
from kuberepro.engine.kinds import CustomKinds
from kuberepro.engine.ledger import Created, Ledger
from kuberepro.engine.tenants import Company, Tenant, Tenants
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import Object
from kuberepro.kube.audit import AuditLog
from kuberepro.kube.discovery import Discovery, defined_by
from kuberepro.options import Options

CLEANUP_SECONDS = 60

# Commands are heavy, unlike waits. Too many at once starve the API server, and run into their time limits.
command_slots = Slots(4 * (os.cpu_count() or 1))


def names_taken_by(manifest: Object) -> set[str]:
    """What a cluster-scoped object occupies. Two CRDs with one kind would make that kind ambiguous to tools."""
    names = {f"{manifest['kind']}/{manifest.get('metadata', {}).get('name')}"}
    return names | {f"kind {resource.kind}" for resource in defined_by(manifest)}


class Site:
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
        self.ledger = self.new_ledger(None)
        self.once = Once()  # for what its cases share, such as a subject's CRDs
        self._lock = threading.Lock()
        self._turns = Turns()
        self._departing: list[Created] = []
        stack.callback(self._tidy)

    @property
    def may_create_cluster_objects(self) -> bool:
        return self.cluster.ours or self.options.allow_cluster_writes

    def new_ledger(self, tenant: Tenant | None) -> Ledger:
        guarded, writes = not self.cluster.ours, self.options.allow_cluster_writes
        ledger = Ledger(self.cluster.api, self.discovery, tenant, guarded=guarded, cluster_writes=writes)
        ledger.lent = self.options.namespace if tenant else None
        return ledger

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
            cleanup.delete(self.cluster.api, leaving if self.cluster.kept else [])
            if stuck := self._wait_until_gone(leaving):
                raise Outage(f"an earlier case's object is still there: {stuck[0]}")
            with self._lock:
                self._departing = [each for each in self._departing if each not in leaving]
            yield

    def remove(self, ledger: Ledger, spare: str | None = None, *, only_when_wanted: bool = False) -> list[str]:
        """Deletes what the ledger holds. On someone else's cluster it waits, and describes what would not go.

        With `only_when_wanted`, each object stays until another case needs its name.
        """
        objects = [each for each in reversed(ledger.created) if each.path != spare]
        if not only_when_wanted and not self.cluster.faults():
            with cancelled_by(None):
                cleanup.delete(self.cluster.api, objects, dependents_first=not self.cluster.ours)
                if not self.cluster.ours:
                    return self._wait_until_gone(objects)
        with self._lock:
            self._departing += objects
        return []

    def _wait_until_gone(self, objects: list[Created]) -> list[str]:
        stuck = cleanup.wait_until_gone(self.cluster.api, objects, CLEANUP_SECONDS, force=self.cluster.ours)
        for group in {resource.group for each in objects for resource in defined_by(each.object)}:
            self.discovery.forget(group)
        return stuck

    def wait_for_departures(self) -> list[str]:
        """Namespaces aside: they take 5 s to go, and their names are never used again."""
        with self._lock:
            leaving, self._departing = self._departing, []
        if self.cluster.faults():
            return []
        return self._wait_until_gone([each for each in leaving if each.object["kind"] != "Namespace"])

    def _tidy(self) -> None:
        if self.cluster.kept or self.cluster.disposable:
            return
        with cancelled_by(None):
            stuck = self.remove(self.ledger) + self.wait_for_departures()  # a later run will want these names
        if stuck:
            raise CleanupFailed(f"left behind: {', '.join(stuck)}")
