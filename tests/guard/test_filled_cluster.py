"""The catalog, on a real control plane that is full of someone's objects."""

import base64
import json
from collections import Counter

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import kuberepro as api
from support.commands import K8S, eventually, kuberepro
from support.files import ROOT, crd


def signing_request():
    builder = x509.CertificateSigningRequestBuilder().subject_name(x509.Name.from_rfc4514_string("CN=theirs"))
    pem = builder.sign(ec.generate_private_key(ec.SECP256R1()), hashes.SHA256()).public_bytes(
        serialization.Encoding.PEM
    )
    spec = {"request": base64.b64encode(pem).decode(), "signerName": "example.com/theirs", "usages": ["client auth"]}
    kind = {"apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequest"}
    return json.dumps({**kind, "metadata": {"name": "theirs"}, "spec": spec})


@pytest.fixture(scope="module")
def filled(kubectl_for):
    with api.cluster(K8S) as cluster, cluster.namespace() as holder:
        kubectl = kubectl_for(holder.kubeconfig)
        kubectl("create namespace theirs")
        eventually(lambda: kubectl("-n theirs get serviceaccounts -o name"))
        kubectl(f"-n theirs create --validate=false -f {ROOT / 'tests/guard/users_objects.yaml'}")
        kubectl("create -f -", signing_request() + crd("Their"))
        kubectl("-n theirs wait --for condition=ScalingActive=false hpa/test --timeout 60s")
        yield kubectl, holder.kubeconfig


def everything(kubectl):
    """Each object by its UID, without what the control plane rewrites by the clock."""
    kinds = set(kubectl("api-resources --verbs list,delete -o name").split())
    found = {}
    for kind in sorted(kinds - {"theirs.example.com", "events.events.k8s.io"}):
        items = json.loads(kubectl(f"get {kind} -A -o json"))["items"]
        assert items, f"users_objects.yaml has no {kind}"
        for item in items:
            metadata = item["metadata"]
            is_the_servers = kind in ("events", "leases.coordination.k8s.io") and metadata["name"] != "test"
            del metadata["resourceVersion"]
            if item["kind"] == "Node":  # it has no kubelet, which the node controller notices after a minute
                item["status"] = item["spec"]["taints"] = None
            if not is_the_servers:
                found[f"{kind} {metadata.get('namespace')}/{metadata['name']}"] = item
    return found


@pytest.mark.parametrize(
    ("options", "least"),
    [
        (["--allow-cluster-writes", "--area", "apiserver", "--area", "scheduler"], 20),
        pytest.param([], 50, marks=pytest.mark.slow),
        pytest.param(["--allow-cluster-writes", "--subject", "kubernetes"], 30, marks=pytest.mark.slow),
        pytest.param(["--namespace", "theirs"], 1, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_catalog_changes_nothing(filled, options, least):
    kubectl, kubeconfig = filled
    before = everything(kubectl)
    done = kuberepro("run", "--kubeconfig", kubeconfig, "--json", *options, timeout=900)
    assert everything(kubectl) == before
    assert [
        (case["scenario"], case["reason"]) for case in done.cases if case["status"] not in ("passed", "skipped")
    ] == []
    assert Counter(case["status"] for case in done.cases)["passed"] >= least
