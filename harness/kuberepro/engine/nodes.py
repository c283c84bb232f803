"""Simulated nodes, for clusters with no kubelet.

Each is tainted for its case, which keeps other cases' pods off it. A webhook on the case's namespace gives that case's
own pods the toleration and the selector, so scenarios need not know.
"""

import json
import secrets
import threading
import time
from typing import Any

from kuberepro.base.waiting import wait_for
from kuberepro.engine.sandbox import Sandbox
from kuberepro.engine.tenants import CASE_LABEL
from kuberepro.kube import kubeconfig, loopback
from kuberepro.kube.api import PATCH_TYPES, Object

_RENEW_SECONDS = 10  # a node without a fresh Lease is tainted unreachable after 40 s
_LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
_IDLE_POD = {"automountServiceAccountToken": False, "containers": [{"name": "probe", "image": "none.invalid/probe"}]}


def simulate(sandbox: Sandbox, count: int) -> list[str]:
    names = [f"{sandbox.tenant.id}-{index}" for index in range(count)]
    _install_webhook(sandbox)
    for name in names:
        _add_node(sandbox, name)
    stop = threading.Event()
    sandbox.stack.callback(stop.set)
    threading.Thread(target=_renew, args=(sandbox, names, stop), daemon=True).start()
    pods = f"/api/v1/namespaces/{sandbox.namespace}/pods"
    probe = {"metadata": {"name": "kuberepro-probe"}, "spec": _IDLE_POD}

    def steered() -> bool:
        admitted = sandbox.client.unchecked_api.request("POST", pods, probe, query={"dryRun": "All"}).object
        return "nodeSelector" in admitted.get("spec", {})

    wait_for("the webhook for simulated nodes", steered, sandbox.health.check_alive, 30)
    _wait_for_scheduler(sandbox, names[-1])
    sandbox.result.scaffolding.append(f"{count} simulated node(s), with no kubelet")
    return names


def _create(sandbox: Sandbox, collection: str, manifest: Object) -> Object:
    stored = sandbox.client.unchecked_api.call("POST", collection, manifest)
    sandbox.client.tracker.add(f"{collection}/{stored['metadata']['name']}", stored)
    return stored


def _add_node(sandbox: Sandbox, name: str) -> None:
    taints = [{"key": CASE_LABEL, "value": sandbox.tenant.id, "effect": "NoSchedule"}]
    labels = {
        CASE_LABEL: sandbox.tenant.id,
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
    }
    room = {"cpu": "32", "memory": "64Gi", "pods": "110", "ephemeral-storage": "100Gi"}
    ready = {"type": "Ready", "status": "True", "reason": "Simulated"}
    status = {"capacity": room, "allocatable": room, "conditions": [ready]}
    node = _create(
        sandbox,
        "/api/v1/nodes",
        {"metadata": {"name": name, "labels": labels}, "spec": {"taints": taints}, "status": status},
    )
    # Admission has added the taint not-ready.
    sandbox.client.unchecked_api.call("PATCH", f"/api/v1/nodes/{name}", {"spec": {"taints": taints}})
    owner = {"apiVersion": "v1", "kind": "Node", "name": name, "uid": node["metadata"]["uid"]}
    _create(sandbox, _LEASES, {"metadata": {"name": name, "ownerReferences": [owner]}, "spec": _lease(name)})


def _lease(name: str) -> Object:
    now = time.strftime("%Y-%m-%dT%H:%M:%S.000000Z", time.gmtime())
    return {"holderIdentity": name, "leaseDurationSeconds": 40, "renewTime": now}


def _renew(sandbox: Sandbox, names: list[str], stop: threading.Event) -> None:
    while not stop.wait(_RENEW_SECONDS):
        for name in names:
            sandbox.client.unchecked_api.request(
                "PATCH", f"{_LEASES}/{name}", {"spec": _lease(name)}, headers={"Content-Type": PATCH_TYPES["merge"]}
            )


def _wait_for_scheduler(sandbox: Sandbox, node: str) -> None:
    """A pod that reached the scheduler before its node would get a FailedScheduling event, and spoil a symptom."""
    spec = _IDLE_POD | {
        "nodeSelector": {"kubernetes.io/hostname": node},
        "tolerations": [_toleration(sandbox.tenant.id)],
    }
    api, path = sandbox.environment.cluster.api, "/api/v1/namespaces/default/pods"
    api.call("POST", path, {"metadata": {"name": node}, "spec": spec})
    wait_for(
        "the scheduler to see the nodes",
        lambda: api.call("GET", f"{path}/{node}")["spec"].get("nodeName"),
        sandbox.health.check_alive,
        60,
    )
    api.call("DELETE", f"{path}/{node}", {"gracePeriodSeconds": 0})


def _toleration(case: str) -> Object:
    return {"key": CASE_LABEL, "operator": "Equal", "value": case, "effect": "NoSchedule"}


def _install_webhook(sandbox: Sandbox) -> None:
    environment = sandbox.environment
    listener = environment.once.get(
        _admit, lambda: environment.stack.enter_context(loopback.serve(environment.folder, _admit))
    )
    webhook = {
        "name": "nodes.kuberepro.invalid",
        "clientConfig": {
            "url": f"{listener.url}/{listener.secret}/{sandbox.tenant.id}",
            "caBundle": kubeconfig.encode(listener.ca),
        },
        "namespaceSelector": {"matchLabels": {CASE_LABEL: sandbox.tenant.id}},
        "rules": [
            {"apiGroups": [group], "apiVersions": ["v1"], "operations": operations, "resources": [plural]}
            for group, plural, operations in (("", "pods", ["CREATE"]), ("apps", "daemonsets", ["CREATE", "UPDATE"]))
        ],
        "sideEffects": "None",
        "timeoutSeconds": 30,
        "admissionReviewVersions": ["v1"],
    }
    path = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
    _create(
        sandbox,
        path,
        {"metadata": {"name": sandbox.tenant.id, "labels": {CASE_LABEL: sandbox.tenant.id}}, "webhooks": [webhook]},
    )


def _admit(call: loopback.Call, secret: str) -> None:
    body = call.body()
    given, _, case = call.path.partition("?")[0].strip("/").partition("/")
    if not secrets.compare_digest(given.encode(), secret.encode()):
        return call.answer(401, b"{}")
    request = json.loads(body)["request"]
    spec, at = request["object"].get("spec", {}), "/spec"
    if request["kind"]["kind"] == "DaemonSet":  # its controller picks nodes from the template, before any pod exists
        spec, at = spec.get("template", {}).get("spec", {}), "/spec/template/spec"
    tolerations = [each for each in spec.get("tolerations", []) if each.get("key") != CASE_LABEL]
    patch: list[dict[str, Any]] = [
        {"op": "add", "path": f"{at}/tolerations", "value": [*tolerations, _toleration(case)]},
        {"op": "add", "path": f"{at}/nodeSelector", "value": spec.get("nodeSelector", {}) | {CASE_LABEL: case}},
    ]
    response = {
        "uid": request["uid"],
        "allowed": True,
        "patchType": "JSONPatch",
        "patch": kubeconfig.encode(json.dumps(patch)),
    }
    return call.answer(
        200, json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}).encode()
    )
