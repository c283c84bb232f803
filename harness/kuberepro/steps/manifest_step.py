"""What the steps share that take manifests: create, apply and delete."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from kuberepro.base.errors import Inconclusive
from kuberepro.kube import crds
from kuberepro.kube.api import PATCH_TYPES, Object, Response
from kuberepro.kube.discovery import defined_by
from kuberepro.scenario import manifests
from kuberepro.scenario.expressions import computed
from kuberepro.scenario.fields import Location, listed
from kuberepro.scenario.step import NamedFile, ParsedFiles
from kuberepro.steps.exchange import ApiStep, Exchange

Manifests = Annotated[
    list[Any], Field(min_length=1), BeforeValidator(listed, json_schema_input_type=str | dict[str, Any] | list[Any])
]


class ManifestStep(ApiStep):
    @property
    def items(self) -> list[Any]:
        """The file names, objects and computed values under its key."""
        return list(getattr(self, self.key))

    def objects(self, files: ParsedFiles, fill: Callable[[Any], Any] = lambda tree: tree) -> Iterator[Any]:
        """Each object, with files and lists opened. Text that names no file is left as it is."""
        return manifests.unwrap([fill(files.get(each, each) if isinstance(each, str) else each) for each in self.items])

    @property
    def title(self) -> str:
        return f"{self.key} {', '.join(map(_title_of, self.objects({})))}"

    def named_files(self, folder: Path) -> Iterator[NamedFile]:
        for index, item in enumerate(self.items):
            if isinstance(item, str) and not computed(item):
                yield NamedFile((self.key, index), item, "manifests")

    def inline_manifests(self) -> Iterator[tuple[Location, Any]]:
        for index, item in enumerate(self.items):
            if not isinstance(item, str):
                yield from (((self.key, index), each) for each in manifests.unwrap(item))


def _title_of(item: Any) -> str:
    return f"{item.get('kind')} {manifests.name_of(item)}".strip() if isinstance(item, dict) else str(item)


def write_all(step: ManifestStep, exchange: Exchange, write_one: Callable[[Object], Response]) -> None:
    """Writes the step's objects until one fails. A CRD is served before the next other object is sent."""
    sandbox = exchange.sandbox
    unserved: list[Object] = []
    for manifest in step.objects(sandbox.scenario.parsed, sandbox.variables.fill):
        check_manifest(manifest)
        if not defined_by(manifest):
            _wait_until_served(exchange, unserved)
            unserved = []
        if is_own_namespace(exchange, manifest):
            response = _label_own_namespace(exchange, manifest)
        else:
            response = write_one(manifest)
        if not response.ok:
            break
        if not step.dry_run:
            unserved.append(response.object)
    _wait_until_served(exchange, unserved)


def check_manifest(manifest: Any) -> None:
    if flaw := manifests.flaw(manifest):
        raise Inconclusive(flaw)


def is_own_namespace(exchange: Exchange, manifest: Object) -> bool:
    """Whether it is the report's own Namespace. That is the case's, which exists already."""
    alias = exchange.sandbox.scenario.file.namespace
    return manifest["kind"] == "Namespace" and bool(alias) and manifests.name_of(manifest) == alias


def collection_path(exchange: Exchange, manifest: Object) -> str:
    sandbox = exchange.sandbox
    return sandbox.client.resource_of(manifest).path(manifests.name_of(manifest, "namespace") or sandbox.namespace)


def object_path(step: ManifestStep, exchange: Exchange, manifest: Object) -> str:
    sandbox = exchange.sandbox
    resource, name = sandbox.client.resource_of(manifest), manifests.name_of(manifest)
    if not name:
        raise Inconclusive(f"the {resource.kind} has no name, which {step.key} needs")
    return resource.path(manifests.name_of(manifest, "namespace") or sandbox.namespace, name, step.subresource)


def _label_own_namespace(exchange: Exchange, manifest: Object) -> Response:
    path, metadata = f"/api/v1/namespaces/{exchange.sandbox.namespace}", manifest["metadata"]
    wanted = {key: metadata[key] for key in ("labels", "annotations") if key in metadata}
    if not wanted:
        return exchange.send("GET", path)
    return exchange.send("PATCH", path, {"metadata": wanted}, {"Content-Type": PATCH_TYPES["merge"]})


def _wait_until_served(exchange: Exchange, written: list[Object]) -> None:
    sandbox = exchange.sandbox
    staying = [each for each in written if "deletionTimestamp" not in each.get("metadata", {})]
    discovery = sandbox.client.discovery if sandbox.propagation.needs_discovery else None
    crds.wait_until_served(sandbox.client.api, discovery, staying, exchange.timeout, sandbox.health.check_alive)
    for each in staying:
        sandbox.client.note_crd(each)
