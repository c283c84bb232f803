"""The steps that talk to the API server: create, apply, patch, delete and request."""

import json
from typing import Any

from kuberepro.base.errors import Inconclusive, Outage, Refused
from kuberepro.base.redaction import without_secret_data
from kuberepro.engine import admission
from kuberepro.engine.health import FailedStep
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.tenants import relies_on_controllers
from kuberepro.kube import crds
from kuberepro.kube.api import PATCH_TYPES, Object, Response, with_query
from kuberepro.kube.discovery import defined_by
from kuberepro.kube.paths import Target
from kuberepro.scenario import manifests
from kuberepro.scenario.expressions import as_text, computed
from kuberepro.scenario.step import Step


class Exchange:
    """The requests of one step. It stops at the first that fails."""

    def __init__(self, sandbox: Sandbox, step: Step, timeout: float) -> None:
        self.transcript: list[str] = []
        self._sandbox = sandbox
        self._step = step
        self._timeout = timeout
        self._responses: list[Response] = []

    def perform(self) -> tuple[dict[str, Any], Inconclusive | None]:
        """The step's result, and how it failed if it did."""
        self.transcript, self._responses = [], []
        step, fill = self._step, self._sandbox.variables.fill
        if step.request:
            body = fill(step.request.body)
            body = body.encode() if isinstance(body, str) else body
            default = {"Content-Type": PATCH_TYPES["merge"]} if step.request.method == "PATCH" else {}
            headers = default | {name.title(): as_text(value) for name, value in fill(step.request.headers).items()}
            self._send(step.request.method, self._path(as_text(fill(step.request.path))), body, headers)
        elif step.patch:
            named = isinstance(step.with_, str) and not computed(step.with_)
            body = fill(self._sandbox.scenario.parsed[step.with_][0] if named else step.with_)
            kind = step.type or ("json" if isinstance(body, list) else "merge")
            self._send("PATCH", self._path(as_text(fill(step.patch))), body, {"Content-Type": PATCH_TYPES[kind]})
        else:
            self.write(step.create or step.apply or step.delete or [])
        if not self._responses:
            raise Inconclusive("there was no manifest to send")
        last = self._responses[-1]
        result = {
            "code": last.code,
            "message": last.message,
            "warnings": [warning for response in self._responses for warning in response.warnings],
            "object": last.object,
            "objects": [response.object for response in self._responses],
            "body": last.body.decode(errors="replace"),
        }
        if last.ok:
            return result, None
        return result, Refused(str(last)) if last.refused else Outage(str(last))

    def go_on_after(self, failure: Inconclusive | None, result: dict[str, Any]) -> None:
        """Remembers an outage that does not end the case."""
        if isinstance(failure, Outage):
            silent = result | {"message": "", "object": {}, "objects": [{}], "body": "", "skipped": False}
            error = Outage(f"a step's request met an outage: {failure}")
            others = [silent | {"code": code} for code in (0, 599)]
            self._sandbox.health.failed_steps.append(FailedStep(error, self._step.id, others))

    def write(self, items: list[Any]) -> None:
        parsed = self._sandbox.scenario.parsed
        unserved: list[Object] = []
        for item in manifests.unwrap(
            [self._sandbox.variables.fill(parsed.get(each, each) if isinstance(each, str) else each) for each in items]
        ):
            if self._step.delete and isinstance(item, str):
                response = self._send("DELETE", self._path(item))
            elif flaw := manifests.flaw(item):
                raise Inconclusive(flaw)
            else:
                if not defined_by(item):
                    self._wait_until_served(unserved)
                response = self._write_one(item)
                unserved += (
                    [response.object] if response.ok and not self._step.dry_run and not self._step.delete else []
                )
            if not response.ok:
                break
        self._wait_until_served(unserved)

    def _write_one(self, manifest: Object) -> Response:
        sandbox, metadata = self._sandbox, manifest.get("metadata", {})
        resource = sandbox.client.resource_of(manifest)
        namespace, name = metadata.get("namespace") or sandbox.namespace, metadata.get("name") or ""
        if resource.kind == "Namespace" and name and name == sandbox.scenario.file.namespace:
            # The report's own namespace is the case's, which exists already.
            wanted = {"metadata": {key: metadata[key] for key in ("labels", "annotations") if key in metadata}}
            path = resource.path(name=sandbox.namespace)
            if self._step.delete or not wanted["metadata"]:
                return self._send("DELETE" if self._step.delete else "GET", path)
            return self._send("PATCH", path, wanted, {"Content-Type": PATCH_TYPES["merge"]})
        if self._step.create and not self._step.subresource:
            return self._send("POST", resource.path(namespace), manifest)
        if not name:
            raise Inconclusive(f"the {resource.kind} has no name, which {self._step.action} needs")
        path = resource.path(namespace, name, self._step.subresource)
        if self._step.apply:
            return self._send(
                "PATCH", path, manifest, {"Content-Type": PATCH_TYPES["apply"]}, {"fieldManager": "kuberepro"}
            )
        return self._send("POST", path, manifest) if self._step.create else self._send("DELETE", path)

    def _wait_until_served(self, written: list[Object]) -> None:
        sandbox = self._sandbox
        staying = [each for each in written if "deletionTimestamp" not in each.get("metadata", {})]
        discovery = sandbox.environment.discovery if sandbox.needs_discovery else None
        crds.wait_until_served(sandbox.client.api, discovery, staying, self._timeout, sandbox.health.check_alive)
        for each in staying:
            sandbox.client.note_crd(each)
        written.clear()

    def _path(self, text: str) -> str:
        if text.startswith("/"):
            return text
        kind, slash, name = text.partition("/")
        if slash and not name:
            raise Inconclusive(f"'{text}' has no name after the slash")
        return self._sandbox.client.resource(kind).path(self._sandbox.namespace, name, self._step.subresource)

    def _send(
        self,
        method: str,
        path: str,
        body: Any = None,
        headers: dict[str, str] | None = None,
        query: dict[str, str] | None = None,
    ) -> Response:
        step, sandbox = self._step, self._sandbox
        query = (query or {}) | {name: as_text(value) for name, value in sandbox.variables.fill(step.query).items()}
        query |= {"dryRun": "All"} if step.dry_run else {}
        headers = (headers or {}) | (
            {"Impersonate-User": as_text(sandbox.variables.fill(step.as_))} if step.as_ else {}
        )
        if not sandbox.tenant.relies_on_controllers and relies_on_controllers(method, with_query(path, query), body):
            sandbox.tenant.relies_on_controllers = True
            sandbox.make_kinds_known()
        target = Target.of(path)
        if not (target and admission.acts_later(target) and method != "GET" and self._responses):
            sandbox.wait_for_admission()  # once for a step's run of roles, bindings and the like
        response = sandbox.client.api.request(method, path, body, query=query, headers=headers, timeout=self._timeout)
        sandbox.check_may_go_on()
        if response.timed_out:
            raise Outage(f"{method} {path} got no answer within {self._timeout:g} s")
        self._responses.append(response)
        text = (
            _secret_text if target and (target.resource == "secrets" or target.subresource == "token") else _body_text
        )
        self.transcript += [f"> {method} {path}{f' {json.dumps(query)}' if query else ''}", *text(body)]
        self.transcript += [f"< {response}", *(f"< Warning: {warning}" for warning in response.warnings)]
        self.transcript += text(response.object or response.body) if response.ok else []
        return response


def _body_text(body: Any) -> list[str]:
    if body and isinstance(body, bytes):
        return [body.decode(errors="replace")]
    return [json.dumps(without_secret_data(body), ensure_ascii=False)] if body else []


def _secret_text(body: Any) -> list[str]:
    """A body that is sent to a Secret or comes from one. It is shown only if we know where its values are."""
    if not body or (isinstance(body, dict) and body.get("kind") in ("Secret", "SecretList", "Status")):
        return _body_text(body)
    return ["[withheld, as it may carry a Secret's value]"]
