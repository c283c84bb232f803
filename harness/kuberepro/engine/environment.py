"""A running cluster, with what its cases share."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from kuberepro.backends.cluster import Cluster
from kuberepro.base.errors import CleanupFailed
from kuberepro.base.redaction import Redactor
from kuberepro.base.scheduling import Once
from kuberepro.base.waiting import cancelled_by
from kuberepro.base.watchdog import ending_daemons, scratch
from kuberepro.engine.checked_api import CheckedApi, Checks
from kuberepro.engine.cleaner import Cleaner
from kuberepro.engine.kinds import CustomKinds
from kuberepro.engine.tenants import Company, Tenant, Tenants
from kuberepro.guard.writes import Guard
from kuberepro.kube import kubeconfig
from kuberepro.kube.audit import AuditLog
from kuberepro.kube.discovery import Discovery
from kuberepro.kube.tracker import Tracker
from kuberepro.options import Options


class Environment:
    """What it sets up for its cases is undone when `stack` closes."""

    def __init__(
        self, stack: ExitStack, cluster: Cluster, options: Options, company: Company, notify: Callable[[str], None]
    ) -> None:
        self.cluster = cluster
        self.options = options
        self.stack = stack
        self.notify = notify  # tells the user something at once
        self.discovery = Discovery(cluster.api)
        self.folder: Path = stack.enter_context(scratch())
        stack.enter_context(ending_daemons(self.folder))
        audit_log = AuditLog(stack.enter_context(cluster.audit.log.open("rb"))) if cluster.audit else None
        self.tenants = Tenants(audit_log, company, cluster.kubelet)
        self.kinds = CustomKinds(cluster)
        self.api: CheckedApi = self.new_api(None)
        self.once = Once()  # for what its cases share, such as a subject's CRDs
        self.cleaner = Cleaner(cluster, self.discovery, guarded=self.guarded)
        stack.callback(self._tidy)

    @property
    def guarded(self) -> bool:
        return not self.cluster.ours and not self.options.throwaway_cluster

    @property
    def may_create_cluster_objects(self) -> bool:
        return not self.guarded or self.options.allow_cluster_writes

    def new_api(self, tenant: Tenant | None) -> CheckedApi:
        """A client with a tracker of its own: for one attempt, or with None for what the cases share."""
        api = self.cluster.api
        tracker = Tracker(api, self.discovery, self.api.checks.tracker if tenant else None)
        namespace, writes = tenant.namespace if tenant else "kuberepro", self.options.allow_cluster_writes
        guard = Guard(api, self.discovery, tracker, namespace, cluster_writes=writes) if self.guarded else None
        return CheckedApi(api, Checks(self.cluster, tracker, Redactor(), guard, tenant))

    def kubeconfig(self) -> str:
        """Where a person finds this cluster's kubeconfig."""
        if not self.cluster.access:
            return str(self.options.kubeconfig or "your own kubeconfig")
        return self.cluster.kubeconfig or str(kubeconfig.write(self.folder / "kubeconfig", self.cluster.access))

    def folder_for_case(self, has_controller: bool) -> Path:
        """Where a case's files go. A controller that may be left running needs them as long as the cluster lasts."""
        if has_controller and self.options.keep_on_failure and self.cluster.warm and self.cluster.folder:
            return self.cluster.folder
        return self.folder

    def upgrade(self, version: str | None) -> None:
        self.cluster.upgrade(version)
        self.discovery.forget_everything()

    def _tidy(self) -> None:
        if self.cluster.kept or self.cluster.disposable:
            return
        with cancelled_by(None):
            stuck = self.cleaner.remove(self.api.checks) + self.cleaner.wait_for_departures()
        if stuck:
            raise CleanupFailed(f"left behind: {', '.join(stuck)}")
