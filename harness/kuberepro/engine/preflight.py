"""What a case needs of a cluster, and whether this one has it."""

from contextlib import suppress

from kuberepro.backends.readiness import ready_nodes
from kuberepro.base import versions
from kuberepro.base.errors import Skip
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.kube.discovery import Resource, UnknownKind, defined_by
from kuberepro.scenario import manifests
from kuberepro.scenario.model import ScenarioFile


def unmet(file: ScenarioFile, version: str | None, kubelet: bool) -> str | None:
    """What can be told with no cluster at hand."""
    ranges = file.requires.kubernetes
    if version and ranges and not any(versions.within(version, each) for each in ranges):
        return f"needs Kubernetes {' or '.join(ranges)}"
    if file.requires.pods and not kubelet:
        return "needs a kubelet to run pods, which this backend lacks"
    if file.requires.no_kubelet and kubelet:
        return "plays the kubelet's part, so it needs a cluster without one"
    return None


def check_requirements(sandbox: Sandbox) -> None:
    environment, file = sandbox.environment, sandbox.scenario.file
    if reason := unmet(file, environment.cluster.version, environment.cluster.kubelet):
        raise Skip(reason)
    if file.cluster.nodes and environment.cluster.kubelet:
        names = [node["metadata"]["name"] for node in ready_nodes(sandbox.client.unchecked_api) or []]
        if len(names) < file.cluster.nodes:
            raise Skip(f"needs {file.cluster.nodes} ready node(s), and sees {len(names)}")
        sandbox.variables.cluster["nodes"] = names
    elif file.cluster.nodes and not environment.cluster.ours:
        raise Skip("needs nodes, and we simulate none on a cluster that we did not start")


def check_apis(sandbox: Sandbox) -> None:
    for api in sandbox.scenario.file.requires.apis:
        if not sandbox.environment.discovery.serves(api):
            raise Skip(f"needs the API {api}, which this cluster does not serve")


def cluster_scoped(sandbox: Sandbox, objects: list[Object]) -> list[tuple[Resource, Object]]:
    """Those of the objects that belong to no namespace, with their computed names filled in where they can be."""
    defined = {(each.api_version, each.kind): each for crd in objects for each in defined_by(crd)}
    found = []
    for manifest in objects:
        with suppress(UnknownKind):
            resource = defined.get((manifest["apiVersion"], manifest["kind"])) or sandbox.client.resource_of(manifest)
            name = manifests.name_of(manifest)
            own_namespace = resource.kind == "Namespace" and name == sandbox.scenario.file.namespace
            if not resource.namespaced and not own_namespace and not resource.kind.endswith("Review"):
                found.append((resource, manifest | {"metadata": {"name": name}}))
    return found
