"""Controllers that run outside the cluster: an executable, a stand-in, the user's own, or nothing at all."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.base.waiting import wait_for
from kuberepro.downloads.store import Store
from kuberepro.engine.environment import Environment
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube import crds
from kuberepro.kube.api import ApiError, Object
from kuberepro.kube.discovery import defined_by
from kuberepro.scenario import expressions
from kuberepro.scenario.builds import Build
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import executables
from kuberepro.subjects.models import deployments, images, olm
from kuberepro.subjects.models.loop import Loop, Reconciler

_MODELS: dict[str, Sequence[type[Reconciler]]] = {
    "olm": [olm.InstallPlans],
    "openshift-controllers": [images.ImageTriggers, deployments.DeploymentConfigs],
}
_SCAFFOLDING: dict[str, tuple[type[Reconciler], str]] = {
    "operatorgroup-status": (olm.OperatorGroupStatus, "OperatorGroup status, which the olm executable would write"),
    "imagestream-status": (images.ImageStreamStatus, "ImageStream status, which OpenShift's API server would write"),
}


def served(environment: Environment, manifests: Sequence[Object]) -> list[str]:
    """Which of the CRDs' APIs the cluster has already."""
    resources = (resource for crd in manifests for resource in defined_by(crd)[:1])
    return [
        f"{each.plural}.{each.group}"
        for each in resources
        if environment.discovery.serves(f"{each.api_version}/{each.kind}")
    ]


def install(environment: Environment, name: str, objects: Sequence[Object]) -> None:
    """Creates the objects of the subject that has this name. They stay for as long as the environment lasts."""
    unserved: list[Object] = []
    for manifest in objects:
        if unserved and not defined_by(manifest):
            crds.wait_until_served(
                environment.cluster.api, environment.discovery, unserved, 60, environment.cluster.check_alive
            )
            unserved = []
        if not environment.may_create_cluster_objects:
            raise Skip(f"installs {name}, which takes --allow-cluster-writes")
        resource = environment.discovery.of_kind(manifest["apiVersion"], manifest["kind"])
        try:
            unserved.append(
                environment.api.call("POST", resource.path(manifest["metadata"].get("namespace", "default")), manifest)
            )
        except ApiError as error:
            if refusal := environment.api.checks.refusal:
                raise Skip(f"cannot install {name}: {refusal}") from error
            raise
    crds.wait_until_served(
        environment.cluster.api, environment.discovery, unserved, 60, environment.cluster.check_alive
    )


def install_ahead(environment: Environment, subjects: Collection[Subject]) -> None:
    """Installs the subjects' CRDs before any case starts, when making the controllers know them disturbs nobody."""
    for subject in subjects:
        with suppress(Skip, Inconclusive):  # each of its cases will be told
            _install_crds(environment, subject, external=False)
    if subjects and (new := environment.kinds.unknown()):
        environment.kinds.make_known(new, "kube-system", environment.cluster.check_alive, may_restart=True)


def _install_crds(environment: Environment, subject: Subject, *, external: bool) -> bool:
    """False if the cluster has them already, and the user runs the controller."""

    def install_once() -> bool:
        if there := served(environment, subject.crds):
            if external:
                return False
            raise Skip(
                f"the cluster serves {there[0]} already, and two controllers would fight; test --build installed"
            )
        install(environment, subject.name, subject.crds)
        return True

    return environment.once.get(f"CRDs of {subject.name}", install_once)


def provide(sandbox: Sandbox, store: Store, build: Build, notify: Callable[[str], None]) -> None:
    subject = sandbox.scenario.subject
    assert subject.file
    if _install_crds(sandbox.environment, subject, external=build.kind == "external"):
        for model, description in (_SCAFFOLDING[name] for name in subject.file.scaffolding):
            _run_model(sandbox, model, "")
            sandbox.result.scaffolding.append(description)
    for crd in subject.crds:
        sandbox.client.note_crd(crd)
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
        sandbox.tenant.relies_on_controllers = True
        sandbox.make_kinds_known()
        sandbox.timeouts.default = max(sandbox.timeouts.default, 600)  # time to start it, or to step through it
        notify(
            f"Run {subject.name} yourself, with KUBECONFIG={sandbox.environment.kubeconfig()} (namespace {sandbox.namespace})"
        )
    elif build.kind == "idle":
        sandbox.logs[subject.name] = str  # it says nothing, which must not pass for a fix either
    else:
        executable = executables.locate(store, subject, build)
        sandbox.result.digests[subject.name] = executable.digest
        _start(sandbox, subject, executable, subject.file.command)
        executables.confirm_it_runs(sandbox, subject, executable, subject.file.command)


def _run_model(sandbox: Sandbox, kind: type[Reconciler], mode: str) -> Reconciler:
    model = kind(sandbox.client.api, sandbox.namespace, mode)
    sandbox.health.supervise(sandbox.stack.enter_context(Loop(model)).fault)
    return model


def _start(sandbox: Sandbox, subject: Subject, executable: executables.Executable, command: list[str]) -> None:
    assert subject.file
    argv = expressions.fill(command, executables.equip(sandbox, subject, executable))
    sandbox.tenant.relies_on_controllers = True
    sandbox.make_kinds_known()
    detector = sandbox.workspace.start(subject.name, list(map(expressions.as_text, argv)), split=False)
    process = detector.process
    sandbox.logs[subject.name] = process.output
    sandbox.health.supervise(lambda: detector.controller_crash(executable.path))
    if pattern := subject.file.ready:
        wait_for(
            f"{subject.name} to log '{pattern}'",
            lambda: re.search(pattern, process.output()),
            sandbox.health.check_alive,
            60,
        )
