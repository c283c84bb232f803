"""What a case may write on a cluster that we did not start. The warm control plane plays the user's."""

import json
from pathlib import Path

import pytest

from kuberepro.engine import verdict
from kuberepro.kube.api import Api, Response
from support.commands import eventually, run
from support.files import crd, scenario

FIXED = "settle: 0\noutcomes: {buggy: ns == '', fixed: ns != ''}"
CONTAINER = {"name": "c", "image": "none.invalid/x"}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
RULE = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
HOOK = {"name": "a.example.com", "clientConfig": {"url": "https://127.0.0.1:9"}, "sideEffects": "None", "rules": [RULE]}
DEFAULT_CLASS = {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}


def manifest(kind, metadata=(), **fields):
    version, _, kind = kind.rpartition("/")
    return {"apiVersion": version or "v1", "kind": kind, "metadata": {"name": "mine", **dict(metadata)}, **fields}


def pod(container=(), **spec):
    return {"containers": [CONTAINER | dict(container)], **spec}


def deployment(spec):
    template = {"metadata": {"labels": {"a": "b"}}, "spec": spec}
    return manifest("apps/v1/Deployment", spec={"selector": {"matchLabels": {"a": "b"}}, "template": template})


UNSAFE = [
    ("storageClassName", manifest("PersistentVolumeClaim", spec=CLAIM)),
    ("priorityClassName", manifest("Pod", spec=pod(priorityClassName="system-node-critical"))),
    ("hostNetwork", deployment(pod(hostNetwork=True))),
    ("hostPort", deployment(pod({"ports": [{"containerPort": 80, "hostPort": 80}]}))),
    ("hostPath", deployment(pod(volumes=[{"name": "v", "hostPath": {"path": "/"}}]))),
    ("privileged", deployment(pod({"securityContext": {"privileged": True}}))),
    ("Service mine", manifest("Service", spec={"type": "LoadBalancer", "ports": [{"port": 80}]})),
    ("externalIPs", manifest("Service", spec={"externalIPs": ["192.0.2.1"], "ports": [{"port": 80}]})),
    ("ingresses", manifest("networking.k8s.io/v1/Ingress", spec={"rules": [{"host": "a.example.com"}]})),
    ("replicate-to", manifest("ConfigMap", {"annotations": {"replicator.v1.mittwald.de/replicate-to": "*"}})),
    ("operateds", manifest("example.com/v1/Operated")),
    ("nodes", manifest("Node")),
    ("is-default-class", manifest("storage.k8s.io/v1/StorageClass", DEFAULT_CLASS, provisioner="a.invalid/b")),
    ("globalDefault", manifest("scheduling.k8s.io/v1/PriorityClass", value=1, globalDefault=True)),
    (
        "namespaceSelector",
        manifest(
            "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration",
            webhooks=[HOOK | {"admissionReviewVersions": ["v1"]}],
        ),
    ),
    ("apiservices", manifest("apiregistration.k8s.io/v1/APIService", {"name": "v1.a.example.com"}, spec={})),
]


@pytest.fixture(scope="module")
def kubectl(warm, kubectl_for):
    kubectl = kubectl_for(warm["kubeconfig"])
    kubectl("create -f -", crd("Operated"))
    kubectl("wait --for condition=Established crd/operateds.example.com")
    yield kubectl
    kubectl("delete crd/operateds.example.com")


@pytest.fixture
def theirs(warm, kubectl):
    return {"kubeconfig": Path(warm["kubeconfig"])}


def test_what_is_not_known_to_be_safe_is_skipped_by_name_whoever_writes_it(theirs):
    for number, (_, item) in enumerate(UNSAFE):
        text = json.dumps(item)
        scenario(f"steps: [{{create: {text}, may_fail: true}}]\n{FIXED}", f"s{number:02}-step")
        scenario(f"steps: [{{run: kubectl apply -f -, stdin: {text}, may_fail: true}}]\n{FIXED}", f"s{number:02}-tool")
    for result in run(**theirs, allow_cluster_writes=True):
        named = UNSAFE[int(result.scenario[1:3])][0]
        assert (result.status, named in result.reason) == ("skipped", True), (named, result.reason)


def test_a_patch_cannot_bring_in_what_a_create_may_not(theirs):
    create = f"{{create: {json.dumps(deployment(pod()))}}}"
    changes = [{"op": "add", "path": "/spec/template/spec/hostPID", "value": True}]
    scenario(f"steps: [{create}]\n{FIXED}", "a")
    scenario(f"steps: [{create}, {{patch: deployment/mine, with: {json.dumps(changes)}}}]\n{FIXED}", "b")
    safe, unsafe = run(**theirs)
    assert (safe.status, unsafe.status, "hostPID" in unsafe.reason) == ("passed", "skipped", True)


def test_a_throwaway_cluster_takes_anything_and_is_still_cleaned_up(theirs, kubectl):
    scenario(f"steps: [{{create: [{json.dumps(manifest('Node'))}, {json.dumps(UNSAFE[0][1])}]}}]\n{FIXED}")
    assert [each.status for each in run(**theirs, throwaway_cluster=True)] == ["passed"]
    assert kubectl("get nodes -o name") == ""


@pytest.mark.parametrize("owner", [manifest("ConfigMap"), manifest("rbac.authorization.k8s.io/v1/ClusterRole")])
def test_clean_up_does_not_cascade_to_an_older_object(theirs, kubectl, monkeypatch, owner):
    namespace = f"cascade-{owner['kind'].lower()}"
    kubectl(f"create namespace {namespace}")
    kubectl(f"-n {namespace} create configmap older")
    decide = verdict.decide

    def adopt_and_decide(*arguments):
        uid = kubectl(f"-n {namespace} get {owner['kind']}/mine -o jsonpath={{.metadata.uid}}")
        reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": "mine", "uid": uid}
        patch = json.dumps({"metadata": {"ownerReferences": [reference]}}, separators=",:")
        kubectl(f"-n {namespace} patch configmap older -p {patch}")
        return decide(*arguments)

    monkeypatch.setattr(verdict, "decide", adopt_and_decide)
    scenario(f"steps: [{{create: {json.dumps(owner)}}}]\n{FIXED}")
    assert [each.status for each in run(**theirs, namespace=namespace, allow_cluster_writes=True)] == ["passed"]
    assert kubectl(f"-n {namespace} get {owner['kind']}/mine --ignore-not-found") == ""
    assert "ownerReferences" not in kubectl(f"-n {namespace} get configmap older -o json")


def test_clean_up_waits_out_a_429(theirs, kubectl, monkeypatch):
    """The server is real, but a FAKE 429 answers the first three deletions."""
    request, refused = Api.request, []

    def busy(api, method, path, *body, **options):
        if method == "DELETE" and len(refused) < 3:
            refused.append(path)
            return Response(429)
        return request(api, method, path, *body, **options)

    monkeypatch.setattr(Api, "request", busy)
    scenario(FIXED)
    assert ([each.status for each in run(**theirs)], len(refused)) == (["passed"], 3)
    assert eventually(lambda: refused[0].rpartition("/")[2] not in kubectl("get namespaces"), 1)


def reasons(theirs, steps, **options):
    """Why each list of steps was skipped."""
    for number, each in enumerate(steps):
        scenario(f"steps: {json.dumps(each)}\n{FIXED}", f"s{number}")
    return [each.reason for each in run(**theirs, **options)]


def test_a_new_object_is_refused_if_one_of_theirs_is_waiting_for_it(theirs, kubectl):
    owner = {"apiVersion": "example.com/v1", "kind": "Absent", "name": "gone", "uid": "gone"}
    volume = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/theirs"}}
    role, labels = "rbac.authorization.k8s.io/v1/ClusterRole", {"app.kubernetes.io/part-of": "shop"}
    waiting = [
        manifest("ConfigMap", {"name": "restored", "ownerReferences": [owner]}),
        manifest("PersistentVolume", {"name": "kept"}, spec=volume | {"claimRef": {"namespace": "shop", "name": "a"}}),
        manifest(role, {"name": "sum"}, aggregationRule={"clusterRoleSelectors": [{"matchLabels": labels}]}),
    ]
    text = "".join(map(json.dumps, waiting))
    kubectl("create -f -", text)
    new = [json.loads(crd("Absent")), manifest("Namespace", {"name": "shop"}), manifest(role, {"labels": labels})]
    found = reasons(theirs, [[{"create": each}] for each in new], allow_cluster_writes=True)
    kubectl("delete -f -", text)
    for reason, item in zip(found, waiting, strict=True):
        assert f"/{item['metadata']['name']}" in reason


def test_a_lent_namespace_owns_no_class_and_is_left_nothing(theirs, kubectl):
    kubectl("create namespace dev")
    job = manifest("batch/v1/Job", spec={"template": {"spec": pod(restartPolicy="Never")}})
    as_yaml = {
        "method": "POST",
        "path": "configmaps",
        "body": manifest("ConfigMap"),
        "headers": {"Accept": "application/yaml"},
    }
    cases = {
        "storageClassName": [
            {"create": manifest("PersistentVolumeClaim", spec=CLAIM | {"storageClassName": "dev-ssd"})}
        ],
        "jobs": [{"create": job}, {"delete": "job/mine"}],
        "dependents": [{"create": deployment(pod())}, {"run": "kubectl delete deploy/mine --cascade=orphan"}],
        "could not clean it up": [{"request": as_yaml}],
    }
    for named, reason in zip(cases, reasons(theirs, cases.values(), namespace="dev"), strict=True):
        assert named in reason
    assert kubectl("-n dev get all,configmaps -o name").split() == ["configmap/kube-root-ca.crt"]
