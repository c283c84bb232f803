"""A case gives the same verdict alone, in any company, and on a warm cluster."""

import json
import subprocess

import pytest

from kuberepro.engine.sharing import Claim, objection
from kuberepro.running import attempt
from support.commands import kuberepro, run
from support.files import crd, scenario, write

CLAIM = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
CLASS = {
    "apiVersion": "storage.k8s.io/v1",
    "kind": "StorageClass",
    "metadata": {"name": "(( ns ))", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
    "provisioner": "none.invalid/x",
}
POD = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x}]}}"
STAYS = "outcomes: {buggy: ns == '', fixed: {get: serviceaccount/default, for: 4s}}"

# What a neighbour does, and a victim that it would turn from buggy to fixed.
NEIGHBOURS = {
    "default class by a step": (
        f"{{create: {json.dumps(CLASS)}}}",
        f"{{create: {CLAIM}}}",
        "{get: pvc/c, that: '!has(self.spec.storageClassName)'}",
        "{get: pvc/c, that: has(self.spec.storageClassName)}",
    ),
    "rights by a tool": (
        "{run: kubectl create clusterrolebinding all --clusterrole view --group system:authenticated}",
        "{id: r, as: somebody, request: configmaps, may_fail: true}",
        "r.code == 403",
        "r.code == 200",
    ),
    "another namespace by a script": (
        "{run: [sh, -c, kubectl -n default create configmap shared]}",
        "",
        "{get: configmap/shared, namespace: default, absent: true}",
        "{get: configmap/shared, namespace: default}",
    ),
    "a node port": (
        "{run: kubectl create service nodeport s --tcp 80 --node-port 30080}",
        "{id: r, run: kubectl create service nodeport s --tcp 80 --node-port 30080, may_fail: true}",
        "r.exit == 0",
        "r.exit == 1",
    ),
    "a list of all namespaces": (
        "{create: {apiVersion: v1, kind: ConfigMap, metadata: {name: marker}}}",
        "{id: r, run: kubectl get configmaps -A}",
        "'!r.stdout.contains(\"marker\")'",
        "r.stdout.contains('marker')",
    ),
    "a CRD in discovery": (
        f"{{create: {crd('Marker')}}}",
        "{id: r, run: kubectl api-resources}",
        "'!r.stdout.contains(\"markers\")'",
        "r.stdout.contains('markers')",
    ),
    "a CRD in use": (
        f"{{create: {crd('Marker')}}}",
        f"{{create: {crd('Other')}}}, {{id: r, request: /apis/example.com/v1/markers, may_fail: true}}",
        "r.code == 404",
        "r.code == 200",
    ),
}


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_neighbour_cannot_hide_a_bug(name):
    act, steps, buggy, fixed = NEIGHBOURS[name]
    scenario(f"steps: [{act}]\n{STAYS}", "neighbour")
    scenario(f"steps: [{{sleep: 2s}}, {steps}]\noutcomes:\n  buggy: {buggy}\n  fixed: {fixed}", "victim")
    assert [each.observed for each in run()] == ["fixed", "buggy"]


def test_the_schedulers_message_does_not_tell_of_a_neighbours_nodes():
    picky = POD.replace("spec: {", "spec: {nodeSelector: {a: b}, ")
    scenario(f"cluster: {{nodes: 2}}\n{STAYS}", "neighbour")
    for name, nodes, text in (("with-a-node", 1, "0/1 nodes"), ("without", 0, "no nodes")):
        said = f"{{get: pod/p, that: 'self.status.conditions[0].message.startsWith(\"{text}\")'}}"
        steps = f"steps: [{{sleep: 1s}}, {{create: {picky}}}]"
        scenario(
            f"cluster: {{nodes: {nodes}}}\ntimeout: 10s\n{steps}\noutcomes: {{buggy: {said}, fixed: ns == ''}}", name
        )
    assert [each.observed for each in run()] == ["fixed", "buggy", "buggy"]


@pytest.fixture
def clusters(monkeypatch):
    """For each attempt that counted, its build and its cluster."""
    used, finish = [], attempt.Attempt._finish

    def note(self, sandbox):
        used.append((sandbox.result.build, sandbox.environment.cluster.api.endpoint.server))
        finish(self, sandbox)

    monkeypatch.setattr(attempt.Attempt, "_finish", note)
    return used


def test_harmless_cases_share_and_only_the_one_that_reaches_out_is_moved(clusters):
    role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: (( ns ))}}"
    scenario(f"steps: [{{create: {role}}}, {{run: kubectl create configmap a}}]\n{STAYS}", "a")
    scenario(f"steps: [{{run: kubectl auth can-i get pods}}]\n{STAYS}", "b")
    scenario(f"steps: [{{run: kubectl create namespace elsewhere}}]\n{STAYS}", "c")
    moved = [each.own_cluster for each in run()]
    assert (moved, len(set(clusters))) == (["", "", "it writes namespaces, outside its own namespace"], 2)


def test_two_builds_never_share_a_cluster_under_prove(clusters):
    write("subjects/tool.yaml", "kind: tool")
    for word in ("bad", "good"):
        write(word, f"#!/bin/sh\nprintf {word}")
    outcomes = "outcomes: {buggy: r.stdout == 'bad', fixed: r.stdout == 'good'}"
    scenario(
        f"subject: tool\nproof: {{../../bad: buggy, ../../good: fixed}}\nsteps: [{{id: r, run: tool}}]\n{outcomes}"
    )
    run(command="prove")
    assert (len(clusters), len(set(clusters)), len({server for _, server in clusters})) == (7, 3, 3)


def test_a_warm_cluster_carries_nothing_over_and_is_reused_while_it_is_clean(warm, clusters):
    role = "{get: clusterrole/agent, absent: true}"
    scenario(f"outcomes: {{buggy: {role}, fixed: {{get: clusterrole/agent}}}}", "looks")
    create = "kubectl create clusterrole agent --verb get --resource pods"
    scenario(f"steps: [{{run: {create}}}]\noutcomes: {{buggy: {role}, fixed: {{get: clusterrole/agent}}}}", "makes")
    by_hand = [warm["kubectl"], "--kubeconfig", warm["kubeconfig"], "--cache-dir", "cache"]
    subprocess.run([*by_hand, *create.split()[1:]], check=True)
    try:
        assert kuberepro("exec", "--", "kubectl", "get", "clusterrole/agent").status == 0
        names = ("looks", "looks", "makes", "looks", "makes", "makes", "looks")
        assert [run(name)[0].observed for name in names] == ["fixed" if name == "makes" else "buggy" for name in names]
        assert clusters[0] == clusters[1]
    finally:
        subprocess.run([*by_hand, "delete", "clusterrole/agent"], check=True)


ME = Claim("me-0a1b2c", "kr-me-0a1b2c", frozenset({"mine.a.io"}), frozenset({"theirs.b.io"}), neighbours_nodes=True)
HOME = f"/api/v1/namespaces/{ME.namespace}"
RBAC = "/apis/rbac.authorization.k8s.io/v1"


def own(**fields):
    return {"kind": "Any", "metadata": {"name": ME.namespace, **fields.pop("metadata", {})}, **fields}


@pytest.mark.parametrize(
    ("method", "url", "body", "harmless"),
    [
        ("POST", f"{HOME}/configmaps", None, True),
        ("PATCH", HOME, {"metadata": {"labels": {"a": "b"}}}, True),
        ("POST", "/api/v1/namespaces/default/configmaps", {}, False),
        ("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", {}, True),
        ("DELETE", "/api/v1/namespaces/default/configmaps/a?dryRun=All", {}, False),
        ("POST", f"{HOME}/services", {"spec": {"clusterIP": "None"}}, True),
        ("POST", f"{HOME}/services", {"spec": {"clusterIP": "10.96.0.9"}}, False),
        ("PATCH", f"{HOME}/services/s", [{"op": "add", "path": "/spec/ports/0/nodePort", "value": 30001}], False),
        ("POST", f"{HOME}/services", b"k8s\0protobuf", False),
        ("POST", f"{HOME}/pods", {}, False),
        ("POST", f"{HOME}/replicationcontrollers", {"kind": "Any", "spec": {"replicas": 0}}, True),
        ("POST", f"{HOME}/replicationcontrollers", {"kind": "Any", "spec": {}}, False),
        ("POST", f"{RBAC}/clusterroles", own(), True),
        ("POST", f"{RBAC}/clusterroles", own(metadata={"name": "fixed"}), False),
        ("POST", f"{RBAC}/clusterroles", own(metadata={"labels": {"aggregate": "true"}}), False),
        ("PATCH", f"{RBAC}/clusterroles/{ME.namespace}", {"metadata": {}}, False),
        ("POST", f"{RBAC}/clusterrolebindings", own(subjects=[{"kind": "User", "name": ME.namespace}]), True),
        (
            "POST",
            f"{RBAC}/clusterrolebindings",
            own(subjects=[{"kind": "Group", "name": "system:authenticated"}]),
            False,
        ),
        ("POST", "/api/v1/persistentvolumes", own(spec={"storageClassName": ME.namespace}), True),
        ("POST", "/api/v1/persistentvolumes", own(spec={}), False),
        ("POST", "/apis/scheduling.k8s.io/v1/priorityclasses", own(globalDefault=True), False),
        ("POST", "/api/v1/nodes", own(), False),
        ("POST", "/apis/never.heard.of/v1/things", own(), False),
        ("POST", "/apis/a.io/v1/mine", {}, True),
        ("GET", f"/apis/b.io/v1/namespaces/{ME.namespace}/theirs", None, False),
        ("GET", "/apis/b.io/v1", None, False),
        ("GET", "/apis/apps/v1", None, True),
        ("GET", "/openapi/v2", None, False),
        ("GET", "/metrics", None, False),
        ("GET", "/api/v1/pods", None, False),
        ("GET", "/api/v1/pods?fieldSelector=metadata.name%3Dp", None, False),
        ("GET", f"/api/v1/pods?fieldSelector=spec.nodeName%3D{ME.id}-0", None, True),
        ("GET", f"/api/v1/pods?fieldSelector=spec.nodeName!%3D{ME.id}-0", None, False),
        ("GET", "/api/v1/namespaces/kube-system/configmaps", None, True),
    ],
)
def test_only_what_is_known_to_be_harmless_is_allowed(method, url, body, harmless):
    assert (objection(ME, method, url, body) is None) == harmless
