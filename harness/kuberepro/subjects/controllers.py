"""Controllers that run outside the cluster: an executable, a stand-in, the user's own, or nothing at all."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from kuberepro.base.errors import Skip
from kuberepro.base.waiting import wait_for
from kuberepro.downloads.store import Store
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.site import Site
from kuberepro.kube import crds
from kuberepro.kube.api import Object
from kuberepro.kube.discovery import defined_by
from kuberepro.scenario import expressions
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import executables
from kuberepro.subjects.models import deployments, images, olm
from kuberepro.subjects.models.loop import Loop, Model

_MODELS: dict[str, Sequence[type[Model]]] = {
    "olm": [olm.InstallPlans],
    "openshift-controllers": [images.ImageTriggers, deployments.DeploymentConfigs],
}
_SCAFFOLDING: dict[str, tuple[type[Model], str]] = {
    "operatorgroup-status": (olm.OperatorGroupStatus, "OperatorGroup status, which the olm executable would write"),
    "imagestream-status": (images.ImageStreamStatus, "ImageStream status, which OpenShift's API server would write"),
}


def served(site: Site, manifests: Sequence[Object]) -> list[str]:
    """Which of the CRDs' APIs the cluster has already."""
    resources = (resource for crd in manifests for resource in defined_by(crd)[:1])
    return [
        f"{each.plural}.{each.group}" for each in resources if site.discovery.serves(f"{each.api_version}/{each.kind}")
    ]


def install(sandbox: Sandbox, objects: Sequence[Object]) -> None:
    """For as long as the site lasts."""
    site = sandbox.site
    unserved: list[Object] = []
    for manifest in objects:
        if unserved and not defined_by(manifest):
            crds.wait_until_served(site.cluster.api, site.discovery, unserved, 60, sandbox.check_alive)
            unserved = []
        if not site.cluster.ours and not site.options.allow_cluster_writes:
            raise Skip(f"installs {sandbox.scenario.subject.name}, which takes --allow-cluster-writes")
        resource = site.discovery.of_kind(manifest["apiVersion"], manifest["kind"])
        unserved.append(
            site.ledger.api.call("POST", resource.path(manifest["metadata"].get("namespace", "default")), manifest)
        )
    crds.wait_until_served(site.cluster.api, site.discovery, unserved, 60, sandbox.check_alive)


def provide(sandbox: Sandbox, store: Store, build: Build, notify: Callable[[str], None]) -> None:
    subject = sandbox.scenario.subject
    assert subject.file

    def install_crds() -> bool:
        if there := served(sandbox.site, subject.crds):
            if build.kind == "external":
                return False
            raise Skip(
                f"the cluster serves {there[0]} already, and two controllers would fight; test --build installed"
            )
        install(sandbox, subject.crds)
        return True

    if sandbox.site.once(f"CRDs of {subject.name}", install_crds):
        for model, description in (_SCAFFOLDING[name] for name in subject.file.scaffolding):
            _run_model(sandbox, model, "")
            sandbox.result.scaffolding.append(description)
    for crd in subject.crds:
        sandbox.note_crd(crd)
    stand_in = subject.file.stand_ins[build.value] if build.kind == "stand-in" else None
    if stand_in and stand_in.model:
        logs = [_run_model(sandbox, model, build.value).log for model in _MODELS[stand_in.model]]
        sandbox.logs[subject.name] = lambda: "\n".join(line for log in logs for line in log)
    elif stand_in and stand_in.command:
        _start(
            sandbox,
            subject,
            executables.Executable(Path("/dev/null"), stand_in.replaces or "0.0.0", ""),
            stand_in.command,
        )
    elif build.kind == "external":
        sandbox.patience = max(sandbox.patience, 600)  # time to start it, or to step through it
        notify(
            f"Run {subject.name} yourself, with KUBECONFIG={sandbox.site.kubeconfig()} (namespace {sandbox.namespace})"
        )
    elif build.kind == "idle":
        sandbox.logs[subject.name] = str  # it says nothing, which must not pass for a fix either
    else:
        executable = executables.locate(store, subject, build)
        sandbox.result.digests[subject.name] = executable.digest
        _start(sandbox, subject, executable, subject.file.command)


def _run_model(sandbox: Sandbox, kind: type[Model], mode: str) -> Model:
    model = kind(sandbox.api, sandbox.namespace, mode)
    sandbox.fault_finders.append(sandbox.stack.enter_context(Loop(model)).faults)
    return model


def _start(sandbox: Sandbox, subject: Subject, executable: executables.Executable, command: list[str]) -> None:
    assert subject.file
    argv = expressions.fill(command, executables.equip(sandbox, subject, executable))
    process = sandbox.workspace.start(subject.name, list(map(expressions.as_text, argv)), split=False)
    sandbox.logs[subject.name] = process.output
    sandbox.fault_finders.append(lambda: list(filter(None, [process.fault()])))
    if pattern := subject.file.ready:
        wait_for(f"{subject.name} to log '{pattern}'", lambda: re.search(pattern, process.output()), sandbox.faults, 60)
