"""A report's versions, title and links, and its secrets."""

import base64
import json

import pytest

from kuberepro.base.errors import BadInput
from kuberepro.drafting import report
from kuberepro.drafting.reading import secrecy

pytestmark = pytest.mark.unit

INFO = 'version.Info{{Major:"1", Minor:"2", GitVersion:"v{}", GitCommit:"abc", GoVersion:"go1.16.5"}}'
BOTH = {"kubernetes": "1.30.3", "client": "1.31.2"}
STRUCTURED = {
    "clientVersion": {"major": "1", "minor": "31", "gitVersion": "v1.31.2", "goVersion": "go1.22.8"},
    "kustomizeVersion": "v5.4.2",
    "serverVersion": {"major": "1", "minor": "30+", "gitVersion": "v1.30.3-eks-a1b2c3"},
}
SERVER = {"kubernetes": "1.30.3"}


def read(text):
    return report.read(text.encode(), "report")


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("Client Version: v1.31.2\nKustomize Version: v5.4.2\nServer Version: v1.30.3+k3s1", BOTH),
        (f"Client Version: {INFO.format('1.31.2')}\nServer Version: {INFO.format('1.30.3-gke.7')}", BOTH),
        (f"Kubernetes version (use `kubectl version`):\nClient Version: {INFO.format('1.31.2')}", {"client": "1.31.2"}),
        (json.dumps(STRUCTURED, indent=2), BOTH),
        (json.dumps(STRUCTURED, separators=(",", ":")), BOTH),
        (
            "clientVersion:\n  gitVersion: v1.31.2\nkustomizeVersion: v5.4.2\nserverVersion:\n  gitVersion: v1.30.3",
            BOTH,
        ),
        (json.dumps(STRUCTURED | {"openshiftVersion": "4.17.1"}), BOTH | {"openshift": "4.17.1"}),
        (
            "Client Version: 4.17.0-2024\nServer Version: 4.17.1\nKubernetes Version: v1.30.3+abc",
            {"kubernetes": "1.30.3", "openshift": "4.17.1", "client": "4.17.0"},
        ),
        (
            "oc v3.10.0\nkubernetes v1.10.0+b\nfeatures: Basic-Auth\n\nopenshift v3.11.5\nkubernetes v1.11.0+d",
            {"kubernetes": "1.11.0", "openshift": "3.11.5", "client": "3.10.0"},
        ),
        ("oc v3.10.0\nkubernetes v1.10.0+b", {"client": "3.10.0"}),
        ("NAME VERSION AVAILABLE\nversion   4.12.3   True   False", {"openshift": "4.12.3"}),
        ("Affects Version/s: 4.13.2", {"openshift": "4.13.2"}),
        ("Seen on OCP 4.15.0-rc.1.", {"openshift": "4.15.0"}),
        ('version.BuildInfo{Version:"v3.14.4", GoVersion:"go1.21.9", KubeClientVersion:"v1.29.0"}', {"helm": "3.14.4"}),
        ('Client: &version.Version{SemVer:"v2.16.1"}\nServer: &version.Version{SemVer:"v2.16.1"}', {"helm": "2.16.1"}),
        ("$ helm version --short\nv3.14.4+g81c902a", {"helm": "3.14.4"}),
        (
            "Output of `helm version`: v4.1.3\n\nOutput of `kubectl version`: v1.31.2",
            {"helm": "4.1.3", "client": "1.31.2"},
        ),
        ("With Helm 3.9.0 and kubectl 1.31.2 against k8s v1.30.3.", BOTH | {"helm": "3.9.0"}),
        ("### Kubernetes version\n\n<details>\n\n```console\nv1.30.3\n```", SERVER),
        ("- Kubernetes version (use `kubectl version`): 1.30.3", SERVER),
        ("**Kubernetes Version**: `v1.30.3`", SERVER),
        ("| Kubernetes | 1.30.3 |", SERVER),
        ("*Kubernetes version:*\xa0{{1.30.3}}", SERVER),
        ("> Our EKS cluster is on 1.30.3.", SERVER),
        ("The server is v1.30.3, the client is v1.31.2.", BOTH),
        ("NAME STATUS ROLES AGE VERSION\nn1   Ready   <none>   12d   v1.30.3", SERVER),
        ("It worked on Kubernetes 1.29.4, and fails on Kubernetes 1.30.3.", SERVER),
        ("Kubernetes 1.29.4 is fine.\nServer Version: v1.30.3", SERVER),
        ("It broke when we upgraded Kubernetes from 1.29.4 to 1.30.3.", SERVER),
        ("<!-- such as\nKubernetes v1.11.0 -->\nKubernetes 1.30.3", SERVER),
        ("kindest/node:v1.30.0 bitnami/kubectl:1.31.2 alpine/helm:3.14.0 kube-apiserver:v1.30.3 helm:3.1.0", {}),
        ("go version go1.22.1, Kustomize Version: v5.4.2, Helm chart version: 3.2.1, Kubernetes plugin 1.30.1", {}),
        ("Docker's Server Version: 20.10.7; the server is at 1.2.3.4; provider.kubernetes v1.11.0", {}),
        ("Kubernetes 1.30", {}),
        ("$ kubectl version\nServer Version: v1.30.3", SERVER),
        ("On a v1.30.3 cluster", SERVER),
        ("Kubernetes (EKS) 1.30.3", SERVER),
        ("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  note: Kubernetes 1.30.3\n", {}),
    ],
)
def test_versions(text, versions):
    assert read(text).versions == versions


@pytest.mark.parametrize(
    "text",
    [
        "# The quota never drops\n\nMore words follow here.",
        "Bug 9000001 - The quota never drops\nStatus: NEW",
        "From: someone at a place\nSubject: Re: The quota never drops\n",
        "### What happened?\n<!-- Say what you saw -->\nThe quota never drops. It should.",
        "h3. Description of problem:\nThe quota never drops",
        "$ kubectl get quota\nHi all, The quota never drops!".replace("!", "."),
    ],
)
def test_title(text):
    assert read(text).title == "The quota never drops"


def test_links_are_those_of_trackers_without_credentials():
    text = """See (https://me:pw@github.example.test/a/b/issues/12?token=abc#c), https://example.test/install.yaml
    and https://bugs.example.test/show_bug.cgi?id=7&key=abc. <!-- https://example.test/issues/1 --> http://[bad"""
    assert read(text).links == [
        "https://github.example.test/a/b/issues/12",
        "https://bugs.example.test/show_bug.cgi?id=7",
    ]


FAKE = "fake-moss-wren-77"


def document(kind, **fields):
    return json.dumps({"apiVersion": "v1", "kind": kind, "metadata": {"name": "a"}, **fields}) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        document("Secret", stringData={"note": FAKE}) + document("ConfigMap", data={"url": f"db?x={FAKE}"}),
        document("Secret", data={"a": base64.b64encode(FAKE.encode()).decode()}) + f"The value {FAKE} is refused",
        document("Secret", data=FAKE),
        document("Template", objects=[{"kind": "Secret", "stringData": {"a": FAKE}}]),
        document("Template", parameters=[{"name": "DB_PASS", "value": FAKE}]),
        document("Widget", spec={"clientSecret": FAKE}),
        document("Widget", spec={"auth": {"apiKey": FAKE}}),
        document("Widget", args=["--password", FAKE]),
        document("Widget", args=[f"--client-secret={FAKE}"]),
        document("ConfigMap", data={"app.ini": f"[db]\napi_key = {FAKE}\n"}),
        document("ConfigMap", data={"url": f"postgres://me:{FAKE}@db/shop"}),
        document("ConfigMap", data={"k": f"-----BEGIN RSA PRIVATE KEY-----\n{FAKE}\n-----END RSA PRIVATE KEY-----"}),
        document("ConfigMap", data={"a": FAKE}) + f"Environment:\n  RUNNER_SECRET:  {FAKE}\n",
        document("ConfigMap", data={"a": FAKE}) + f"curl -H 'Authorization: Basic {FAKE}'",
        document("ConfigMap", data={"a": FAKE}) + f"kubectl create secret generic a --from-literal=x={FAKE}",
        f"The password {FAKE} is refused",
        document("Widget", env=[{"name": "AUTH_SECRET", "value": FAKE}]),
        document("Widget", env=[{"name": "SECRET_KEY_BASE", "value": FAKE}]),
        f"Logging in with --token={FAKE} fails",
        f"Logging in as {FAKE} fails\n\napiVersion: v1\nkind: Secret\n...\nstringData:\n  user: {FAKE}\n",
        f"apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  password: *{FAKE}\n",
    ],
)
def test_a_secret_is_nowhere_in_what_is_read(text):
    found = repr(read(text))
    assert FAKE not in found
    assert base64.b64encode(FAKE.encode()).decode() not in found


def test_what_only_refers_to_a_secret_stays():
    spec = {
        "image": "postgres:16",
        "automountServiceAccountToken": False,
        "args": ["--token=$(TOKEN)", "run --token=$TOKEN", "--password-file=/etc/pw", "--token", "--verbose"],
        "env": [
            {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "postgres", "key": "password"}}},
            {"name": "TOKEN", "value": "$(OTHER)"},
            {"name": "BYPASS", "value": "cache"},
            {"name": "DEBUG", "value": "true"},
        ],
        "volumes": [{"secret": {"secretName": "postgres"}}],
        "existingSecret": "postgres",
        "webhookSecret": "a",
    }
    secret = document("Secret", stringData={"password": "postgres", "on": "true", "n": 16})
    first, second = (each.manifest for each in read(secret + document("Widget", spec=spec)).objects)
    assert first["stringData"] == dict.fromkeys(("password", "on", "n"), "REDACTED")
    assert second["spec"] == spec


def test_a_secret_that_the_reporter_blanked_is_complete():
    text = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n  a: ...\n  b: <removed>\n"
    assert read(text).objects[0].manifest["data"] == {"a": "UkVEQUNURUQ=", "b": "UkVEQUNURUQ="}


def test_too_many_repeated_secrets_are_refused():
    values = {f"k{number}": f"fake-{number}-value" for number in range(secrecy.MAX_SECRETS + 1)}
    assert read(document("Secret", stringData=values)).objects
    with pytest.raises(BadInput, match="limit of 1,000 secret values"):
        read(document("Secret", stringData=values) + document("ConfigMap", data=values))
