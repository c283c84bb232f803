"""One attempt's installation of a controller that runs outside the cluster: its CRDs, manifests and webhooks."""

import copy
from contextlib import ExitStack
from pathlib import Path

from kuberepro.backends import service_router
from kuberepro.base import locations
from kuberepro.base.errors import Inconclusive, Outage, Refused, Skip
from kuberepro.base.files import locked
from kuberepro.base.sockets import free_port
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.certificates import Authority
from kuberepro.kube.discovery import defined_by
from kuberepro.results.record import StepRecord
from kuberepro.scenario import manifests
from kuberepro.steps import kinds
from kuberepro.steps.context import Context
from kuberepro.subjects import container_settings, installing, webhooks
from kuberepro.subjects.shipped import Shipped
from kuberepro.subjects.workloads import Workloads

_ADD_ONS = {
    "cert-manager.io": "a certificate in place of its cert-manager objects",
    "monitoring.coreos.com": "nothing in place of its objects for the Prometheus operator",
}


class Installation:
    """`stack` closes after the subject has stopped."""

    def __init__(self, sandbox: Sandbox, store: Store, stack: ExitStack) -> None:
        self.workloads = Workloads(sandbox.scenario.subject, [], sandbox.namespace)
        self.webhook_port = free_port()
        self.has_webhooks = False  # the API server has been told to call the subject
        self.has_fixed_port = False
        self.owns_crds = True  # false if the cluster had them already
        self._sandbox = sandbox
        self._subject = sandbox.scenario.subject
        self._store = store
        self._stack = stack
        self._authority: Authority | None = None
        self._ports: dict[tuple[str, int], int] = {}
        self._webhook_target: int | None = None  # the container's port for webhooks
        self._crds: list[Object] | None = None  # as they were last written
        self._objects: list[Object] = []

    def install(self, shipped: Shipped, *, serves_webhooks: bool, external: bool = False) -> None:
        """Installs a build's files. After an earlier build, it changes what differs and deletes what is gone."""
        sandbox = self._sandbox
        rendered = shipped.manifests(self._store, sandbox.namespace, sandbox.environment.cluster.running_version)
        crds = shipped.crds()
        objects = self._without_add_ons(sandbox.variables.fill(rendered), crds)
        self.workloads = workloads = Workloads(self._subject, objects, sandbox.namespace)
        if shipped.is_borrowed:
            self._note(f"the CRDs and manifests of {shipped.version}, as the build has no version")
        is_own = workloads.is_own_service
        services = [config["service"] for each in (*crds, *objects) for config in webhooks.client_configs(each, is_own)]
        self.has_webhooks = serves_webhooks and bool(services)
        if self.has_webhooks:
            self._choose_webhook_port(services[0])

        def prepared(manifest: Object) -> Object:
            if self.has_webhooks:
                return webhooks.redirected(manifest, is_own, self.webhook_port, self._ca.certificate)
            return webhooks.disabled(manifest, is_own)

        self._install_crds(list(map(prepared, crds)), external)
        self._install_objects([prepared(self._in_place(each)) for each in sorted(objects, key=_order)])
        if serves_webhooks and (folder := sandbox.environment.cluster.folder):
            sandbox.environment.cluster.expose(self.webhook_port)
            service_router.set_route(folder, workloads.own_hosts(), self.webhook_port)

    @property
    def certificates(self) -> Path:
        """A folder with tls.crt, tls.key and ca.crt. They are also where controller-runtime looks by default."""
        workspace = self._sandbox.workspace
        folder = workspace.home / "webhook-certs"
        if not folder.exists():
            folder.mkdir()
            hosts = [f"*.{namespace}.svc" for namespace in self.workloads.namespaces]
            self._ca.issue("webhook", hosts=hosts).save(folder / "tls")
            (folder / "ca.crt").write_text(self._ca.certificate)
            default = Path(workspace.env["TMPDIR"], "k8s-webhook-server", "serving-certs")
            default.parent.mkdir(exist_ok=True)
            default.symlink_to(folder)
        return folder

    def port_for(self, process: str, container_port: int) -> int:
        """The port on this machine that stands for one of a container's."""
        if container_port == self._webhook_target:
            return self.webhook_port
        return self._ports.setdefault((process, container_port), free_port())

    @property
    def _ca(self) -> Authority:
        self._authority = self._authority or Authority()
        return self._authority

    def _choose_webhook_port(self, service: Object) -> None:
        """Takes a free port if the subject can be told it. Otherwise attempts take turns with the one that it has."""
        if Capability.REACH_LOOPBACK not in self._sandbox.environment.cluster.capabilities:
            need = Capability.REACH_LOOPBACK.value
            raise Skip(f"needs to {need}, which the {self._sandbox.result.backend} backend cannot do")
        if self._webhook_target:
            return
        self._webhook_target = target = self.workloads.target_port(service) or webhooks.DEFAULT_PORT
        self._note("a certificate for its webhooks, which the API server calls on loopback")
        is_told = any(container_settings.mentions_port(each, target) for each in self.workloads.by_process.values())
        settings = self._sandbox.scenario.file.controller
        if not is_told and not self._subject.uses("webhook.port") and "webhook.port" not in str(settings):
            self._stack.enter_context(locked(locations.cache() / "ports" / str(target)))
            self.webhook_port, self.has_fixed_port = target, True

    def _without_add_ons(self, objects: list[Object], crds: list[Object]) -> list[Object]:
        """Leaves out the objects for other operators that are not here, and that the subject can do without."""
        defined = {resource.group for each in (*objects, *crds) for resource in defined_by(each)}
        for group, note in _ADD_ONS.items():
            kept = [each for each in objects if not each["apiVersion"].startswith(f"{group}/")]
            if len(kept) < len(objects) and group not in defined:
                self._note(note)
                objects = kept
        return objects

    def _in_place(self, manifest: Object) -> Object:
        """The object as it is created here: a replaced Deployment has no pods, and accounts get a namespace."""
        result = copy.deepcopy(manifest)
        if manifest in self.workloads.replaced:
            result["spec"]["replicas"] = 0
            self._note(f"a process on this machine in place of the pods of Deployment {manifests.name_of(manifest)}")
        for subject in (result.get("subjects") or []) if manifest["kind"] == "ClusterRoleBinding" else []:
            if subject.get("kind") == "ServiceAccount":
                subject["namespace"] = subject.get("namespace") or self._sandbox.namespace
        return result

    def _install_crds(self, crds: list[Object], external: bool) -> None:
        if self._crds is None:
            environment = self._sandbox.environment
            self.owns_crds = installing.install_crds(environment, self._subject.name, crds, external=external)
        else:
            self._write("apply", [each for each in crds if each not in self._crds])
        self._crds = crds
        for crd in crds:
            self._sandbox.client.note_crd(crd)

    def _install_objects(self, objects: list[Object]) -> None:
        """CRDs and namespaces stay after an upgrade, as they hold the user's objects."""
        current = set(map(self._identity, objects))
        gone = [each for each in self._objects if self._identity(each) not in current and _order(each) > 0]
        self._write("apply", [each for each in objects if each not in self._objects])
        self._write("delete", gone)
        self._objects = objects

    def _identity(self, manifest: Object) -> tuple[str, str, str]:
        return manifest["kind"], self.workloads.namespace_of(manifest), manifests.name_of(manifest)

    def _write(self, key: str, objects: list[Object]) -> None:
        if not objects:
            return
        step = kinds.type_of(key).model_validate({key: objects, "query": {"force": "true"} if key == "apply" else {}})
        context = Context(self._sandbox, StepRecord("", "inconclusive", 0, 0), self._sandbox.timeouts.default)
        try:
            kinds.function_of(key)(step, context)
        except (Refused, Outage) as failure:  # it is not the build's "no", so the type is not kept
            raise Inconclusive(f"the manifests of {self._subject.name} could not be installed: {failure}") from failure

    def _note(self, scaffolding: str) -> None:
        if scaffolding not in self._sandbox.result.scaffolding:
            self._sandbox.result.scaffolding.append(scaffolding)


def _order(manifest: Object) -> int:
    """What others need comes first. Webhooks come last, as nothing answers them yet."""
    if manifest["kind"] in ("Namespace", "CustomResourceDefinition"):
        return 0
    return 2 if webhooks.is_configuration(manifest) else 1
