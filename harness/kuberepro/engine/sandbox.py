"""One attempt's own corner of a cluster. It only joins the parts, each of which has one job."""

import re
import secrets
import threading
from collections.abc import Callable
from contextlib import ExitStack

from kuberepro.backends.readiness import wait_for_namespace
from kuberepro.base.errors import Crash, Inconclusive, NeedsOwnCluster, Outage, Skip
from kuberepro.engine import admission
from kuberepro.engine.bookmarks import Bookmarks
from kuberepro.engine.client import Client
from kuberepro.engine.environment import Environment
from kuberepro.engine.gateway import open_gateway
from kuberepro.engine.health import Health
from kuberepro.engine.kinds import survives_restart
from kuberepro.engine.observer import Observer
from kuberepro.engine.secrecy import Secrecy
from kuberepro.engine.tenants import CASE_LABEL, Needs
from kuberepro.engine.timeouts import Timeouts
from kuberepro.engine.variables import Variables
from kuberepro.engine.workspace import Workspace
from kuberepro.kube import crds, inventory, kubeconfig
from kuberepro.kube.watch import Watch
from kuberepro.results.record import Result
from kuberepro.scenario.loading import Scenario


class Sandbox:
    """What it starts ends with `stack`. What it learns goes into `result`, unredacted until the attempt is over."""

    def __init__(
        self, stack: ExitStack, environment: Environment, scenario: Scenario, result: Result, needs: Needs
    ) -> None:
        cluster = environment.cluster
        self.stack = stack
        self.environment = environment
        self.scenario = scenario
        self.result = result
        self.id = f"{re.sub('[^a-z0-9]+', '-', scenario.name.lower())[:20].strip('-') or 'case'}-{secrets.token_hex(3)}"
        self.namespace = environment.options.namespace or f"kr-{self.id}"
        # Its pods keep to its own nodes, but a command could show what the scheduler says of the others.
        keeps_to_own_nodes = scenario.file.cluster.nodes > 0 and not scenario.runs_commands
        self.tenant = environment.tenants.add(self.id, self.namespace, needs, keeps_to_own_nodes=keeps_to_own_nodes)
        self.tenant.relies_on_controllers = scenario.runs_commands
        self.client = Client(environment, self.tenant)
        self.secrecy = Secrecy(scenario, self.tenant, self.client.redactor)
        self.health = Health(self.cluster_fault)
        self.timeouts = Timeouts(scenario.file.timeout)
        self.wake = threading.Event()
        facts = {"backend": result.backend, "kubelet": cluster.kubelet, "openshift": cluster.openshift is not None}
        self.variables = Variables(self.namespace, scenario.file.namespace, {**facts, "nodes": []})
        self.variables.set_version(cluster.version)
        self.logs: dict[str, Callable[[], str]] = dict(cluster.logs)
        self.bookmarks = Bookmarks(scenario.file.checks(), self.client, self.variables, self.logs, self.wake)
        stack.callback(self.bookmarks.close)
        self.finalizers: list[Callable[[], None]] = []  # complete the result before anything is stopped
        self.restarts_before = 0
        # Our own steps know the CRDs that they made. Anything else has to look them up.
        self.needs_discovery = scenario.runs_commands or bool(scenario.file.requires.apis)
        self._crds = needs.own_crds | needs.subject_crds
        self._workspace: Workspace | None = None

    def open_namespace(self) -> None:
        cluster = self.environment.cluster
        self.restarts_before = cluster.restarts()
        if self.environment.options.namespace:
            lent = inventory.take(cluster.api, self.environment.discovery, self.namespace, metadata_only=False)
            self.client.borrow_namespace(lent)
            self.secrecy.knows_own_secrets = lent.complete and all(kind.plural != "secrets" for kind, _ in lent.objects)
            return
        path = "/api/v1/namespaces"
        manifest = {"metadata": {"name": self.namespace, "labels": {CASE_LABEL: self.id}}}
        self.client.tracker.add(f"{path}/{self.namespace}", cluster.api.call("POST", path, manifest))
        wait_for_namespace(cluster.api, self.namespace, cluster.version, self.health.check_alive)

    def new_observer(self) -> Observer:
        return Observer(self.client, self.variables, self.bookmarks, self.wake)

    def check_may_go_on(self) -> None:
        """Raises Skip if the guard has refused a request, and Relocate if the attempt needs another cluster."""
        if refusal := self.client.api.checks.refusal:
            raise Skip(refusal)
        self.tenant.check()

    def check_sound(self) -> None:
        """Raises unless the server answers and nothing has crashed. A command also fails on a dead cluster."""
        self.health.check_no_crash_or_outage()
        self.environment.cluster.api.call("GET", "/version")
        self.health.check_no_crash_or_outage()
        if doubt := self.health.doubt():
            raise doubt

    def cluster_fault(self) -> Inconclusive | None:
        """Why the control plane is not running, if it is not."""
        self.check_may_go_on()
        if faults := self.environment.cluster.faults():
            return Crash(faults[0]) if self.scenario.subject.kind == "kubernetes" else Outage(faults[0])
        return None

    def wait_for_admission(self) -> None:
        """Returns once the quotas, policies, roles and the like that the case has written are in effect."""
        writes, self.tenant.lagging_writes = self.tenant.lagging_writes, {}
        if writes:
            admission.wait_until_in_effect(self.environment.cluster, writes, self.namespace, self.health.check_alive)

    def make_kinds_known(self) -> bool:
        """Makes the controller manager know the case's custom kinds, if it relies on that. True if any were new."""
        environment, tenant = self.environment, self.tenant
        if not tenant.relies_on_controllers or not environment.may_create_cluster_objects:
            return False
        new = environment.kinds.unknown(self._crds if tenant.has_neighbours else None)
        if not new:
            return False
        if environment.tenants.company.mixed:
            raise NeedsOwnCluster("the controller manager must learn its custom kinds, which would disturb the others")
        self.health.check_alive()
        crds.wait_until_served(environment.cluster.api, environment.discovery, new, 60, self.health.check_alive)
        # A restart makes controllers look at everything afresh, which could heal a bug of theirs.
        may_restart = self.scenario.subject.kind != "kubernetes" or all(map(survives_restart, tenant.written))
        environment.kinds.make_known(new, self.namespace, self.health.check_alive, may_restart=may_restart)
        note = "a restart of the controller manager, so that it knew the new custom kinds"
        if may_restart and environment.cluster.restart_controllers and note not in self.result.scaffolding:
            self.result.scaffolding.append(note)
        return True

    @property
    def workspace(self) -> Workspace:
        # Not a cached_property: before Python 3.12 that has one lock for all instances, so cases would queue.
        self._workspace = self._workspace or self._new_workspace()
        return self._workspace

    def _new_workspace(self) -> Workspace:
        access = self._access_for_tools()
        for name, credential in access["user"].items():
            if "certificate" not in name:
                self.client.redactor.learn_value(credential)
        self._learn_secrets_as_they_come()
        return Workspace(
            self.stack, self.environment.folder / self.id, self.scenario, access, self.namespace, self.wake
        )

    def _access_for_tools(self) -> kubeconfig.Access:
        """Tools reach the server directly if its audit log shows what they do, and otherwise through our proxy."""
        cluster = self.environment.cluster
        if cluster.access and cluster.audit:
            return cluster.access | {"user": kubeconfig.user_of(cluster.audit.authority.issue_admin(self.tenant.user))}
        return open_gateway(self.stack, self.client.api, self.environment.folder, self.tenant.note_answer)

    def _learn_secrets_as_they_come(self) -> None:
        """A tool may make a Secret, print it and delete it, all without us."""
        path, redactor = f"/api/v1/namespaces/{self.namespace}/secrets", self.client.redactor
        api = self.environment.cluster.api
        listed = api.read(path)
        self.secrecy.knows_own_secrets &= listed.ok
        if not listed.ok:
            return
        redactor.learn(listed.object)
        since = listed.object["metadata"]["resourceVersion"]
        watch = Watch(api, path, since, lambda _, secret: redactor.learn(secret))

        @self.stack.callback
        def close() -> None:
            self.secrecy.knows_own_secrets &= watch.alive
            watch.close()
