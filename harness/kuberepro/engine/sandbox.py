"""One attempt's own corner of a cluster. It only joins the parts, each of which has one job."""

import re
import secrets
import threading
from contextlib import ExitStack
from functools import partial

from kuberepro.backends.readiness import wait_for_namespace
from kuberepro.engine import pod_logs, tool_access
from kuberepro.engine.bookmarks import Bookmarks
from kuberepro.engine.client import Client
from kuberepro.engine.controls import Controls
from kuberepro.engine.environment import Environment
from kuberepro.engine.faults import Faults
from kuberepro.engine.health import Health
from kuberepro.engine.logs import Logs
from kuberepro.engine.observer import Observer
from kuberepro.engine.propagation import Propagation
from kuberepro.engine.secrecy import Secrecy
from kuberepro.engine.tenants import CASE_LABEL, Needs
from kuberepro.engine.timeouts import Timeouts
from kuberepro.engine.variables import Variables
from kuberepro.engine.workspace import Workspace
from kuberepro.kube import inventory
from kuberepro.kube.components import ALL_COMPONENTS
from kuberepro.results.record import Result
from kuberepro.scenario.scenario import Scenario


class Sandbox:
    """What it starts ends with `stack`. What it learns goes into `result`, unredacted until the attempt is over."""

    def __init__(
        self, stack: ExitStack, environment: Environment, scenario: Scenario, result: Result, needs: Needs
    ) -> None:
        cluster, file, case_id = environment.cluster, scenario.file, _new_id(scenario.name)
        self.stack = stack
        self.environment = environment
        self.scenario = scenario
        self.result = result
        self.namespace = environment.options.namespace or f"kr-{case_id}"
        self.wake = threading.Event()  # set when something has changed that a wait may be waiting for
        # Its pods keep to its own nodes, but a command could show what the scheduler says of the others.
        keeps_to_own_nodes = file.cluster.nodes > 0 and not scenario.runs_commands
        self.tenant = environment.tenants.add(case_id, self.namespace, needs, keeps_to_own_nodes=keeps_to_own_nodes)
        self.tenant.relies_on_controllers = scenario.runs_commands
        self.client = Client(environment, self.tenant)
        self.secrecy = Secrecy(scenario, self.tenant, self.client.redactor)
        self.health = Health(cluster, self.client, self.tenant, tests_the_cluster=scenario.subject.is_kubernetes)
        self.propagation = Propagation(environment, scenario, self.tenant, self.health)
        self.timeouts = Timeouts(file.timeout)
        facts = {"backend": result.backend, "kubelet": cluster.kubelet, "openshift": cluster.openshift is not None}
        self.variables = Variables(self.namespace, file.namespace, {**facts, "nodes": []})
        self.variables.set_version(cluster.running_version)
        self.logs = Logs(cluster.logs())
        for name in scenario.pod_logs:
            self.logs.add_changing(name, partial(pod_logs.read, self.client, name))
        self.bookmarks = Bookmarks(file.checks(), self.client, self.variables, self.logs, self.wake)
        stack.callback(self.bookmarks.close)
        self.faults = Faults(self.wake)
        self.controls: Controls | None = None  # set by a driver whose subject steps can stop and start
        self._workspace: Workspace | None = None

    def open_namespace(self) -> None:
        """Creates the case's namespace, or takes stock of the one that the user lends."""
        environment, cluster = self.environment, self.environment.cluster
        self.health.accept_restarts()
        if environment.options.namespace:
            lent = inventory.take(cluster.api, environment.discovery, self.namespace, metadata_only=False)
            self.client.borrow_namespace(lent)
            self.secrecy.knows_own_secrets = lent.complete and all(kind.plural != "secrets" for kind, _ in lent.objects)
            return
        path = "/api/v1/namespaces"
        manifest = {"metadata": {"name": self.namespace, "labels": {CASE_LABEL: self.tenant.id}}}
        self.client.tracker.add(f"{path}/{self.namespace}", cluster.api.call("POST", path, manifest))
        wait_for_namespace(cluster.api, self.namespace, cluster.running_version, self.health.check_alive)

    def new_observer(self) -> Observer:
        return Observer(self.client, self.variables, self.bookmarks, self.wake, self._read_metrics)

    def _read_metrics(self, name: str) -> str:
        if self.controls and name not in ALL_COMPONENTS:
            return self.controls.metrics(name)
        return self.environment.cluster.metrics(name)

    @property
    def workspace(self) -> Workspace:
        """Where its programs run. It is made on first use, as most cases run none."""
        # Not a cached_property: before Python 3.12 that has one lock for all instances, so cases would queue.
        if not self._workspace:
            access = tool_access.grant(self.stack, self.environment, self.client, self.tenant)
            tool_access.watch_secrets(self.stack, self.client, self.secrecy)
            root = self.environment.folder_for_case(self.scenario.subject.kind == "controller") / self.tenant.id
            self._workspace = Workspace(self.stack, root, self.scenario, access, self.namespace, self.wake)
        return self._workspace


def _new_id(scenario_name: str) -> str:
    readable = re.sub("[^a-z0-9]+", "-", scenario_name.lower())[:20].strip("-")
    return f"{readable or 'case'}-{secrets.token_hex(3)}"
