"""Generated values, printed by the real kubectl, Helm and Terraform, reach nothing that we store or show."""

import base64
import json
import random
import re
import string
from pathlib import Path

import pytest

from kuberepro.base.redaction import Redactor
from support.commands import K8S, kuberepro, run
from support.files import scenario, write

AWKWARD = ["&", "<", ">", '"', "'", "\\", " ", "\n", "\t", "é", "\u2028", "%", "$", "#", ": ", "\U0001f511"]
TEMPLATE = "{{.data.k|base64decode|%s}}"
KUBECTL = [
    "kubectl get secret s -o yaml",
    *(
        f"kubectl get secret s -o 'go-template={TEMPLATE % each}'"
        for each in ("js", "html", "urlquery", 'printf "%q"', 'printf "%x"', 'printf "% X"')
    ),
    "kubectl get secret s -o jsonpath={.data.k} | base64 -d | od -c",
    "kubectl get secret s -o jsonpath={.data.k} | base64 -d | rev | fold -w 5",
    "kubectl get secret s -o jsonpath={.data.k} | base64 | fold -w 7",
    "kubectl get secret s -v 9",
]
CHART = """
apiVersion: v1
kind: Secret
metadata: {name: rendered}
stringData:
  json: {{ .Values.password | toJson }}
  twice: {{ .Values.password | b64enc | b64enc }}
  wrapped: {{ .Values.password | wrapWith 6 " " | quote }}
"""
TERRAFORM = """
provider "kubernetes" { config_path = pathexpand("~/kubeconfig") }
variable "ns" {}
data "kubernetes_secret_v1" "s" {
  metadata {
    name      = "s"
    namespace = var.ns
  }
}
output "value" { value = nonsensitive(jsonencode(data.kubernetes_secret_v1.s.data)) }
"""


def generated(seed):
    """A value, and the runs of letters and digits in it."""
    chance = random.Random(seed)
    runs = ["".join(chance.choices(string.ascii_letters + string.digits, k=chance.randint(5, 12))) for _ in range(3)]
    return "".join(each + "".join(chance.choices(AWKWARD, k=2)) for each in runs) + "z", runs


def traces(value, runs):
    """Pieces that are left of the value in each of the encodings above, once separators are taken out."""
    once = base64.b64encode(value.encode())
    encodings = [once.decode(), base64.b64encode(once).decode(), value.encode().hex()]
    return [*runs, *(each[::-1] for each in runs), *(each[4:16] for each in encodings)]


def squeezed(text):
    return re.sub(r"\\+[nt]|[^A-Za-z0-9]", "", text).lower()


def write_scenario(name, value, tools, commands):
    """With no tools, the subject is Helm. Each command's output is also quoted by a check that is not true."""
    steps = [{"run": "kubectl create secret generic s --from-file=k=value"}] if tools else []
    steps += [{"id": f"r{n}", "run": ["sh", "-c", line]} for n, line in enumerate(commands)]
    never = [f"r{n}.stdout + r{n}.stderr == ''" for n in range(len(commands))]
    outcomes = {"buggy": "ns != ''", "fixed": never}
    head = f"requires: {{tools: {json.dumps(tools)}}}" if tools else "subject: helm\nproof: {3.18.5: buggy}"
    text = f"{head}\nsteps: {json.dumps(steps)}\noutcomes: {json.dumps(outcomes)}"
    folder = scenario(text, name)
    (folder / "value").write_text(value, "utf-8")
    return folder


@pytest.mark.parametrize("own_cluster", [True, False])
def test_no_generated_value_is_stored_or_shown(warm, own_cluster):
    values = [generated(seed + 100 * own_cluster) for seed in range(6)]
    for number, (value, _) in enumerate(values[:2]):
        write_scenario(f"kubectl-{number}", value, {"kubectl": "1.29.4"}, KUBECTL)
    for number, (value, _) in enumerate(values[2:4]):
        commands = [f"helm {verb} x ./chart --set-file password=value" for verb in ("template", "install --debug")]
        folder = write_scenario(f"helm-{number}", value, {}, [*commands, "helm get values x"])
        write(folder / "chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
        write(folder / "chart/templates/secret.yaml", CHART)
    for number, (value, _) in enumerate(values[4:]):
        tools = {"kubectl": "1.29.4", "terraform": "1.5.7", "terraform-provider-kubernetes": "2.38.0"}
        commands = ["terraform apply -auto-approve -var ns=$NAMESPACE", "terraform show -json"]
        write(write_scenario(f"terraform-{number}", value, tools, commands) / "main.tf", TERRAFORM)
    where = ["--k8s", K8S] if own_cluster else ["--kubeconfig", warm["kubeconfig"]]
    done = kuberepro("run", *where, "--json", "--junitxml", "reports/junit.xml")
    assert [(case["observed"], bool(case["withheld"])) for case in done.cases] == [("buggy", True)] * 6, done.cases
    ticket = kuberepro("verify", "scenarios/helm-0", "--build", "3.17.3", "--k8s", K8S, "--out", "reports/ticket")
    report = kuberepro("report", "--no-allure")
    stored = [file for file in Path("reports").rglob("*") if file.is_file()]
    assert {"verification.md", "junit.xml", "grid.html"} <= {file.name for file in stored}
    assert any(file.name.endswith("-result.json") for file in stored)  # Allure's
    texts = {file.name: file.read_text("utf-8") for file in stored}
    texts["terminal"] = "".join(each.stdout + each.stderr for each in (done, ticket, report))
    wanted = [squeezed(trace) for value, runs in values for trace in traces(value, runs)]
    for name, text in texts.items():
        flat = squeezed(text)
        assert [trace for trace in wanted if trace in flat] == [], name


def test_output_that_cannot_hold_a_secret_is_kept(warm):
    scenario("""
        steps:
          - create: {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: hush-hush}}
          - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {k: Zx81-plain}}
          - run: kubectl get configmap c -o yaml
        outcomes: {buggy: ns == '', fixed: ns != ''}
    """)
    (result,) = run()
    assert (result.withheld, "k: Zx81-plain" in result.steps[3].detail) == ([], True)


def test_a_secret_of_another_namespace_is_withheld(warm, kubectl_for):
    kubectl = kubectl_for(warm["kubeconfig"])
    kubectl("-n default create secret generic foreign --from-literal k=Qv7tLm2xPa")
    line = "kubectl -n default get secret foreign -o jsonpath={.data.k} | base64 -d"
    scenario(f"steps: [{{id: r, run: [sh, -c, '{line}']}}]\noutcomes: {{buggy: r.stdout == '', fixed: r.stdout != ''}}")
    done = kuberepro("run", "--kubeconfig", warm["kubeconfig"], "--json")
    kubectl("-n default delete secret foreign")
    assert (done.cases[0]["observed"], "Qv7tLm2xPa" in done.stdout) == ("fixed", False)
    assert not [file for file in Path("reports").rglob("*.json") if "Qv7tLm2xPa" in file.read_text()]


@pytest.mark.internal_error
def test_if_redaction_fails_nothing_is_stored(warm, monkeypatch):
    def fail(_, text):
        raise RuntimeError(text)

    monkeypatch.setattr(Redactor, "text", fail)
    scenario("steps: [{run: echo hush-hush}]\noutcomes: {buggy: ns == '', fixed: ns != ''}")
    assert [(each.status, each.withheld) for each in run()] == [("inconclusive", ["everything"])]
    assert not [file for file in Path("reports").rglob("*.json") if "hush-hush" in file.read_text()]


def test_releases_other_forms_arguments_and_descriptions_do_not_leak(warm, kubectl_for):
    kubectl, value = kubectl_for(warm["kubeconfig"]), "Hn4rWq8zLe"
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "far"}, "stringData": {"k": value}}
    kubectl("-n default apply -f -", json.dumps(secret))
    path = "/api/v1/namespaces/default/secrets/far"
    cases = [
        [{"id": "r", "request": {"method": "GET", "path": path, "headers": {"Accept": "application/yaml"}}}],
        [{"id": "r", "run": ["kubectl", "patch", "secret", "typo", "-p", json.dumps(secret)], "may_fail": True}],
        [
            {
                "id": "r",
                "run": f"sh -c \"kubectl create secret generic s '--from-literal=k=a {value}' --dry-run=client\"",
            }
        ],
        [
            {"run": "helm install x ./chart --set-file password=value"},
            {"id": "r", "run": "kubectl get secret sh.helm.release.v1.x.v1 -o jsonpath={.data.release}"},
        ],
    ]
    for number, steps in enumerate(cases):
        read = "r.stdout" if "run" in steps[-1] else "r.body"
        head = f"requires: {{tools: {{helm: 3.18.5}}}}\ndescription: It has {value}." if number == 3 else ""
        folder = scenario(
            f"{head}\nsteps: {json.dumps(steps)}\noutcomes: {{buggy: {read} == '?', fixed: ns != ''}}", f"s{number}"
        )
    write(folder / "value", value)
    write(folder / "chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
    write(folder / "chart/templates/s.yaml", json.dumps(secret).replace(value, "{{ .Values.password }}"))
    done = kuberepro("run", "--kubeconfig", warm["kubeconfig"], "--json")
    kubectl("-n default delete secret far")
    assert [case["observed"] for case in done.cases] == ["fixed"] * 4
    for file in Path("reports").rglob("*.json"):
        assert not re.search(f"{value}|{base64.b64encode(value.encode()).decode()[:12]}|SDRzSU", file.read_text()), file


def test_a_password_that_reads_as_an_alias_is_not_quoted():
    write(
        scenario("steps: [{create: s.yaml}]\noutcomes: {buggy: ns == '', fixed: ns != ''}") / "s.yaml", "k: *Hn4rWq8z"
    )
    done = kuberepro("run")
    assert (done.status, "s.yaml:1" in done.stderr, "Hn4rWq8z" in done.stderr) == (2, True, False)
