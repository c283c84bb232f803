"""The step `apply`."""

from typing import Any

from kuberepro.kube.api import PATCH_TYPES, Object, Response
from kuberepro.scenario.step import ParsedFiles, Patched
from kuberepro.steps.context import Context, StepResult
from kuberepro.steps.exchange import Exchange, exchange
from kuberepro.steps.manifest_step import Manifests, ManifestStep, object_path, write_all


class Apply(ManifestStep):
    key = "apply"

    apply: Manifests
    """Server-side apply of manifests, as field manager `kuberepro`."""

    def creates(self, files: ParsedFiles) -> list[Any]:
        return [] if self.dry_run else list(self.objects(files))

    def patches(self, files: ParsedFiles) -> list[Patched]:
        return [Patched(each, self.subresource or "") for each in self.objects(files) if isinstance(each, dict)]


def perform(step: Apply, context: Context) -> StepResult:
    def send_all(requests: Exchange) -> None:
        def apply(manifest: Object) -> Response:
            headers, query = {"Content-Type": PATCH_TYPES["apply"]}, {"fieldManager": "kuberepro"}
            return requests.send("PATCH", object_path(step, requests, manifest), manifest, headers, query)

        write_all(step, requests, apply)

    return exchange(step, context, send_all)
