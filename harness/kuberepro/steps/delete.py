"""The step `delete`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kuberepro.scenario import manifests
from kuberepro.scenario.step import NamedFile
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.exchange import Exchange, exchange
from kuberepro.steps.manifest_step import Manifests, ManifestStep, check_manifest, is_own_namespace, object_path


class Delete(ManifestStep):
    key = "delete"

    delete: Manifests
    """Deletes `KIND/NAME`, or the objects of manifests. It does not wait until they are gone."""

    def named_files(self, folder: Path) -> Iterator[NamedFile]:
        return (each for each in super().named_files(folder) if _is_a_file_name(each.name, folder))


def _is_a_file_name(text: str, folder: Path) -> bool:
    """As opposed to KIND/NAME."""
    if "/" not in text or (len(text) <= 250 and (folder / text).is_dir()):
        return True
    return text.endswith(manifests.SUFFIXES) and (folder / text).parent.is_dir()


def perform(step: Delete, context: Context) -> StepResult:
    sandbox = context.sandbox

    def send_all(requests: Exchange) -> None:
        scenario = sandbox.scenario
        # A folder's objects go in the reverse of the order in which they are created.
        files = {
            name: trees[::-1] if (scenario.folder / name).is_dir() else trees for name, trees in scenario.parsed.items()
        }
        for item in step.objects(files, sandbox.variables.fill):
            if not requests.send("DELETE", _path_of(item, step, requests)).ok:
                break

    return exchange(step, context, send_all)


def _path_of(item: Any, step: Delete, requests: Exchange) -> str:
    if isinstance(item, str):
        return requests.path(item)
    check_manifest(item)
    if is_own_namespace(requests, item):
        return f"/api/v1/namespaces/{requests.sandbox.namespace}"
    return object_path(step, requests, item)
