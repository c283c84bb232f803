import base64
import json
import shlex
from pathlib import Path

import pytest

from kuberepro.base.redaction import Redactor
from kuberepro.kube.certificates import Authority
from support.commands import kuberepro
from support.files import scenario, write


def everything_written(done):
    return (
        done.stdout + done.stderr + "".join(file.read_text() for file in Path("reports").rglob("*") if file.is_file())
    )


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_secret_values_reach_no_output_or_record(warm):
    values = [
        "from-a-manifest",
        "made-by-a-tool",
        "never-stored-1",
        "in-a-patch-22",
        "gone-again-333",
        "by-raw-request",
    ]
    write("scenarios/bug/value", values[1])
    write("scenarios/bug/brief", values[4])
    scenario(f"""
        timeout: 20s
        steps:
          - create: {{apiVersion: v1, kind: Secret, metadata: {{name: a}}, data: {{k: {encoded(values[0])}}}}}
          - run: kubectl create secret generic b --from-file=k=value
          - run: kubectl create secret generic c --from-literal=k={values[2]} --dry-run=client -o yaml
          - {{patch: secret/a, with: {{stringData: {{more: {values[3]}}}}}}}
          - run: kubectl create secret generic d --from-file=k=brief
          - run: kubectl get secrets -o jsonpath={{..data.*}}
          - run: kubectl get secrets -o "go-template={{{{range .items}}}}{{{{.data.k | base64decode}}}} {{{{end}}}}"
          - run: kubectl delete secret d
          - {{request: {{method: POST, path: secrets, body: {{metadata: {{name: "!"}}, stringData: {{k: {values[5]}}}}}}}, may_fail: true}}
          - run: kubectl config view --raw
          - {{id: token, run: kubectl create token default}}
          - {{wait: {{get: secret/a, like: {{data: {{k: other}}}}, that: self.data.more == token.stdout}}, timeout: 100ms}}
        outcomes: {{buggy: {{get: secret/a}}, fixed: {{get: secret/b}}}}
    """)
    done = kuberepro("run")
    written = everything_written(done)
    assert done.status == 3 and "step 12" in written and "REDACTED" in done.stdout
    key = json.loads(Path(warm["kubeconfig"]).read_text())["users"][0]["user"]["client-key-data"]
    assert [text for text in (*values, *map(encoded, values), key[-60:], "eyJhbGci") if text in written] == []


def test_huge_output_is_cut_and_says_so(warm):
    scenario(
        "steps: [{id: big, run: seq 500000}]\noutcomes: {buggy: big.exit == 1, fixed: big.stdout.contains('250000')}"
    )
    done = kuberepro("run")
    written = everything_written(done)
    assert (done.status, len(written) < 300_000, "characters cut" in written) == (0, True, True)


@pytest.mark.unit
@pytest.mark.parametrize(
    "shape",
    [
        "Authorization: Bearer {}",
        "oc login --token={}",
        "--docker-password {}",
        "password: {}",
        '{{"password":"{}"}}',
        '{{"auths":{{"r":{{"auth":"{}"}}}}}}',
    ],
)
def test_labelled_credentials_are_hidden(shape):
    assert "s3cr3t" not in Redactor().text(shape.format("s3cr3t-s3cr3t"))


@pytest.mark.unit
def test_a_private_key_is_hidden_plain_or_encoded():
    key = Authority().issue("a").key
    assert Redactor().text(f"{key.strip()} {encoded(key)}") == "REDACTED REDACTED"


@pytest.mark.unit
def test_a_value_is_hidden_as_json_and_a_shell_quote_it():
    redactor, value = Redactor(), """it's "é" s3cr3t"""
    redactor.learn_value(value)
    assert "s3cr3t" not in redactor.text(json.dumps(value) + json.dumps(value, ensure_ascii=False) + shlex.quote(value))


@pytest.mark.unit
def test_a_short_secret_does_not_mangle_other_words():
    redactor = Redactor()
    redactor.learn({"kind": "Secret", "stringData": {"k": "a"}})
    assert redactor.text("value=a and data.a-b") == "value=REDACTED and data.a-b"
