"""Installs the objects that all the cases of a subject share on one cluster, such as its CRDs."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from kuberepro.base.errors import Inconclusive, Skip
from kuberepro.engine.environment import Environment
from kuberepro.kube import crds
from kuberepro.kube.api import ApiError, Object
from kuberepro.kube.discovery import defined_by
from kuberepro.scenario.subject import Subject
from kuberepro.subjects import webhooks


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
            plain = [webhooks.disabled(each, lambda _: True) for each in subject.crds]
            install_crds(environment, subject.name, plain, external=False)
    if subjects and (new := environment.kinds.unknown()):
        environment.kinds.make_known(new, "kube-system", environment.cluster.check_alive, may_restart=True)


def install_crds(environment: Environment, name: str, objects: Sequence[Object], *, external: bool) -> bool:
    """Installs the subject's CRDs, once. False if the cluster has them already and the user runs the controller."""

    def install_once() -> bool:
        if there := served(environment, objects):
            if external:
                return False
            raise Skip(
                f"the cluster serves {there[0]} already, and two controllers would fight; test --build installed"
            )
        install(environment, name, objects)
        return True

    return environment.once.get((install_crds, name), install_once)
