"""One attempt's own corner of a cluster: its namespace, its variables, and everything that it must keep alive."""

import math
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from kuberepro.backends.readiness import wait_for_account
from kuberepro.base import versions
from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.engine.gateway import open_gateway
from kuberepro.engine.site import Site
from kuberepro.engine.workspace import Workspace
from kuberepro.kube.api import Object
from kuberepro.kube.discovery import Resource, defined_by
from kuberepro.kube.watch import Watch
from kuberepro.results.record import Result
from kuberepro.scenario import expressions
from kuberepro.scenario.loading import Scenario

CASE_LABEL = "kuberepro/case"


class Sandbox:
    """What it starts ends with `stack`. What it learns goes into `result`, unredacted until the attempt is over."""

    def __init__(self, stack: ExitStack, site: Site, scenario: Scenario, result: Result) -> None:
        self.stack = stack
        self.site = site
        self.scenario = scenario
        self.result = result
        self.ledger = site.new_ledger()
        self.ledger.lent = site.options.namespace
        self.api = self.ledger.api
        self.id = f"{re.sub('[^a-z0-9]+', '-', scenario.name.lower())[:20].strip('-') or 'case'}-{secrets.token_hex(3)}"
        self.namespace = site.options.namespace or f"kr-{self.id}"
        self.patience = scenario.file.timeout  # for each step, and for the verdict
        self.longest_wait: Callable[[], float] = lambda: math.inf  # may cut a wait short of its timeout
        self.wake = threading.Event()
        self.variables: dict[str, Any] = {"ns": self.namespace, "cluster": {"nodes": []}}
        self.describe_cluster(site.cluster.version)
        self.logs: dict[str, Callable[[], str]] = dict(site.cluster.logs)
        self.fault_finders: list[Callable[[], list[str]]] = [site.cluster.faults]  # cheap, and asked all the time
        self.confirmations: list[Callable[[], None]] = []  # may ask the server, and are made before a verdict
        self.running: dict[str, Callable[[], dict[str, Any]]] = {}  # background steps' results, by id
        self.last_words: list[Callable[[], None]] = []  # complete the result before anything is stopped
        self.foreign: set[str] = set()  # UIDs of what was in a lent namespace before us
        self.last_read: dict[str, list[Object]] = {}
        self.restarts_before = 0
        # Our own steps know the CRDs that they made. Anything else has to look them up.
        self.needs_discovery = scenario.runs_commands or bool(scenario.file.requires.apis)
        self._workspace: Workspace | None = None
        self._own_resources: list[Resource] = []

    def describe_cluster(self, version: str) -> None:
        _, minor, patch = versions.padded(versions.parse(version))
        cluster = self.site.cluster
        self.variables["cluster"] |= {
            "version": versions.plain(version),
            "minor": minor,
            "patch": patch,
            "backend": self.result.backend,
            "kubelet": cluster.kubelet,
            "openshift": cluster.openshift is not None,
        }

    def open_namespace(self) -> None:
        self.restarts_before = self.site.cluster.restarts()
        if self.ledger.lent:
            return
        path = "/api/v1/namespaces"
        manifest = {"metadata": {"name": self.namespace, "labels": {CASE_LABEL: self.id}}}
        self.ledger.add(f"{path}/{self.namespace}", self.site.cluster.api.call("POST", path, manifest))
        wait_for_account(self.api, self.namespace, self.site.cluster.version, self.faults)

    @property
    def workspace(self) -> Workspace:
        # Not a cached_property: before Python 3.12 that has one lock for all instances, so cases would queue.
        self._workspace = self._workspace or self._new_workspace()
        return self._workspace

    def _new_workspace(self) -> Workspace:
        access = self.site.cluster.access or open_gateway(self.stack, self.api, self.site.folder)
        for credential in access["user"].values():
            self.ledger.redactor.learn_value(credential)
        self._learn_secrets_as_they_come()
        return Workspace(self.stack, self.site.folder / self.id, self.scenario, access, self.namespace, self.wake)

    def _learn_secrets_as_they_come(self) -> None:
        """A tool may make a Secret, print it and delete it, all without us."""
        path, redactor = f"/api/v1/namespaces/{self.namespace}/secrets", self.ledger.redactor
        if (listed := self.api.read(path)).ok:
            since = listed.object["metadata"]["resourceVersion"]
            self.stack.callback(Watch(self.api, path, since, lambda _, secret: redactor.learn(secret)).close)

    def faults(self) -> list[str]:
        if self.ledger.refusal:
            raise Skip(self.ledger.refusal)
        return [fault for finder in self.fault_finders for fault in finder()]

    def check_alive(self) -> None:
        if faults := self.faults():
            raise Inconclusive(faults[0])

    def current(self) -> dict[str, Any]:
        """The variables, with what background steps have printed so far."""
        self.variables |= {name: result() for name, result in self.running.items()}
        return self.variables

    def fill(self, tree: Any) -> Any:
        return expressions.fill(tree, self.current(), self.scenario.file.namespace)

    def sees(self, item: Object) -> bool:
        """False for what belongs to another case, or was in a lent namespace before this one."""
        metadata = item["metadata"]
        return (
            metadata.get("uid") not in self.foreign
            and (metadata.get("labels") or {}).get(CASE_LABEL, self.id) == self.id
        )

    def note_crd(self, manifest: Object) -> None:
        """Kinds that the case defines win over those of other cases."""
        self._own_resources = defined_by(manifest) + self._own_resources

    def resource(self, name: str) -> Resource:
        own = (resource for resource in self._own_resources if resource.answers_to(name))
        return next(own, None) or self.site.discovery.named(name)

    def resource_of(self, manifest: Object) -> Resource:
        key = manifest["apiVersion"], manifest["kind"]
        own = (resource for resource in self._own_resources if (resource.api_version, resource.kind) == key)
        return next(own, None) or self.site.discovery.of_kind(*key)
