"""The step `create`."""

from typing import Any

from kuberepro.kube.api import Object, Response
from kuberepro.scenario.step import ParsedFiles
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.exchange import Exchange, exchange
from kuberepro.steps.manifest_step import Manifests, ManifestStep, collection_path, object_path, write_all


class Create(ManifestStep):
    key = "create"

    create: Manifests
    """POSTs manifests: a file, a folder, an object, or a list of those. For a CRD, returns once it is served."""

    def creates(self, files: ParsedFiles) -> list[Any]:
        return [] if self.dry_run else list(self.objects(files))


def perform(step: Create, context: Context) -> StepResult:
    def send_all(requests: Exchange) -> None:
        def post(manifest: Object) -> Response:
            path = object_path(step, requests, manifest) if step.subresource else collection_path(requests, manifest)
            return requests.send("POST", path, manifest)

        write_all(step, requests, post)

    return exchange(step, context, send_all)
