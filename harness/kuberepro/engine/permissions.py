"""Whether a case may run on a cluster that we did not start, asked before it creates anything."""

from collections.abc import Iterator
from contextlib import suppress

from kuberepro.base.errors import Skip
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube.api import Object
from kuberepro.kube.discovery import Resource, UnknownKind
from kuberepro.kube.inventory import IN_EVERY_NAMESPACE
from kuberepro.scenario.expressions import computed

_NAMESPACES = Resource("v1", "Namespace", "namespaces", False)


def check(sandbox: Sandbox, outside: list[tuple[Resource, Object]]) -> None:
    """Raises Skip if the case lacks a right, or would make what the guard refuses. That spares half-done work."""
    for resource, manifest in outside:
        name = manifest["metadata"]["name"]
        if not sandbox.environment.may_create_cluster_objects:
            raise Skip(f"creates {resource.kind} {name}, which is cluster-scoped and takes --allow-cluster-writes")
        if name and not computed(name) and sandbox.client.unchecked_api.read(resource.path(name=name)).ok:
            raise Skip(f"creates {resource.kind} {name}, and this cluster has one already")
    for verb, resource, subresource in dict.fromkeys(_verbs(sandbox)):
        attributes = {"verb": verb, "group": resource.group, "resource": resource.plural, "subresource": subresource}
        attributes |= {"namespace": sandbox.namespace} if resource.namespaced else {}
        path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
        review = sandbox.client.unchecked_api.call("POST", path, {"spec": {"resourceAttributes": attributes}})
        if not review["status"]["allowed"]:
            hint = "; name one with --namespace" if resource is _NAMESPACES else ""
            raise Skip(f"you may not {verb} {'/'.join(filter(None, (resource.plural, subresource)))} here{hint}")
    if sandbox.environment.options.namespace:
        _check_names_are_free(sandbox)


def _verbs(sandbox: Sandbox) -> Iterator[tuple[str, Resource, str]]:
    scenario, lent = sandbox.scenario, sandbox.environment.options.namespace
    if not lent:
        yield from ((verb, _NAMESPACES, "") for verb in ("create", "delete"))
    for manifest in scenario.footprint:
        with suppress(UnknownKind):
            resource = sandbox.client.resource_of(manifest)
            if resource.kind != "Namespace":
                yield "create", resource, ""
                if lent or not resource.namespaced:  # we must be able to take back whatever we make
                    yield "delete", resource, ""
    for step in scenario.file.all_steps:
        for target, subresource in step.patches(scenario.parsed):
            with suppress(UnknownKind):
                client = sandbox.client
                resource = client.resource(target) if isinstance(target, str) else client.resource_of(target)
                yield "patch", resource, subresource
    for _, resource in _read(sandbox):
        yield "list", resource, ""
        yield "watch", resource, ""


def _read(sandbox: Sandbox) -> Iterator[tuple[str, Resource]]:
    for check in sandbox.scenario.file.checks():
        with suppress(UnknownKind):
            if check.get and not computed(check.get):
                kind, _, name = check.get.partition("/")
                yield name, sandbox.client.resource(kind)


def _check_names_are_free(sandbox: Sandbox) -> None:
    for name, resource in _read(sandbox):
        is_named = resource.namespaced and name and name not in IN_EVERY_NAMESPACE
        if is_named and sandbox.client.unchecked_api.read(resource.path(sandbox.namespace, name)).ok:
            raise Skip(f"checks {resource.kind} {name}, which was in namespace {sandbox.namespace} already")
