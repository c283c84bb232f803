"""An operator with its own manifests: its account, its Deployment's settings and its webhooks."""

import json

import pytest

from kuberepro.base.errors import BadInput
from support.commands import K8S, kuberepro, run
from support.files import crd, scenario, write
from support.operators import config_map, observed, on_op, operator, rbac

HOLDS = "outcomes: {buggy: ns == '', fixed: ns != ''}"


def test_a_fix_that_lacks_one_verb_is_not_verified():
    fix = """
        for name in added():
            if name == "stale":
                say("handled", call("DELETE", CORE + "/configmaps/stale")[0])
        """
    operator({"1.0.1": fix, "1.0.2": fix}, 'manifests: (( build.version + ".yaml" ))\nservice_account: op')
    rbac("subjects/1.0.1.yaml", "list, watch")
    rbac("subjects/1.0.2.yaml", "list, watch, delete")
    text = f"""
        steps: [{{create: {config_map("stale")}}}, {{wait: {{log: op, that: self.contains("handled")}}, timeout: 10s}}]
        outcomes: {{buggy: {{get: configmap/stale}}, fixed: {{get: configmap/stale, absent: true, for: 0.2s}}}}
    """
    scenario(on_op(text, "{1.0.2: fixed}"))
    assert [(each.observed, each.ran_as) for each in run()] == [("fixed", "cluster admin, but op as ServiceAccount op")]
    done = kuberepro("verify", "bug", "--build", "1.0.1", "--baseline", "none", "--k8s", K8S)
    assert (done.status, "NOT VERIFIED: 1.0.1 was fixed in 0 of 8" in done.stdout) == (1, True), done.stdout
    assert "delete configmaps stale: 403" in done.stdout


ACCOUNT = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: op}}"
DEPLOYMENT = """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: manager}
    spec:
      selector: {matchLabels: {app: op}}
      template:
        metadata: {labels: {app: op}}
        spec:
          serviceAccountName: op
          containers:
            - {name: sidecar, image: none.invalid/x, args: [--wrong]}
            - name: manager
              image: none.invalid/x
              command: [/manager, --mode=$(MODE)]
              args: ["--probes=:8081", --settings=/etc/op/mode, --port, "9443"]
              ports: [{containerPort: 9443}]
              env:
                - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
                - {name: HERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
              volumeMounts: [{name: settings, mountPath: /etc/op}]
          volumes: [{name: settings, configMap: {name: settings}}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: hooks}
    spec: {selector: {app: op}, ports: [{port: 443, targetPort: 9443}]}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: op-system}}
    ---
    {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: left-out}}
"""


def test_it_runs_in_its_deployments_place_from_kustomize_and_converts_objects():
    code = """
        def convert(review):
            request = review.pop("request")
            objects = [each | {"apiVersion": request["desiredAPIVersion"], "seen": "by op"} for each in request["objects"]]
            return review | {"response": {"uid": request["uid"], "convertedObjects": objects, "result": {"status": "Success"}}}

        mode, probes, settings, _, port, last = sys.argv[1:]
        serve(port, convert, os.environ["TMPDIR"] + "/k8s-webhook-server/serving-certs")
        say(mode, probes.rpartition(":")[0], open(settings.partition("=")[2]).read(), port != "9443", last, os.environ["HERE"])
        say("codes", call("GET", "/api/v1/namespaces/op-system/configmaps")[0], put("elsewhere"))
        idle()
        """
    operator(code, "manifests: config\ncrds: crds/*.yaml\ndeployments: op-system/x-manager\nargs: [--last]")
    definition = json.loads(crd("Gadget"))
    definition["spec"]["versions"].append(definition["spec"]["versions"][0] | {"name": "v2", "storage": False})
    client = {"service": {"name": "x-hooks", "namespace": "op-system", "path": "/convert"}}
    definition["spec"]["conversion"] = {
        "strategy": "Webhook",
        "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client},
    }
    write("subjects/crds/gadget.yaml", json.dumps(definition))
    write("subjects/config/manager.yaml", DEPLOYMENT)
    rbac("subjects/config/rbac.yaml", "list")
    write(
        "subjects/config/kustomization.yaml",
        """
        namespace: op-system
        namePrefix: x-
        resources: [manager.yaml, rbac.yaml]
        configMapGenerator: [{name: settings, literals: [mode=gentle]}]
        """,
    )
    text = """
        steps: [{apply: {apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}}]
        outcomes:
          buggy: {get: pods, namespace: op-system}
          fixed:
            - {get: gadgets.v2.example.com/g, like: {seen: by op}}
            - {log: op, that: self.contains("--mode=gentle --probes=127.0.0.1 gentle True --last op-system")}
            - {log: op, that: self.contains("codes 200 403")}
    """
    scenario(on_op(text))
    (result,) = run()
    assert observed([result]) == ["fixed"], result.attachments
    assert "a process on this machine in place of the pods of Deployment x-manager" in result.scaffolding


def test_a_webhook_that_it_registers_itself_behind_a_service():
    code = """
        port, certs = sys.argv[1:]
        serve(port, lambda review: review | {"response": {"uid": review["request"]["uid"], "allowed": False}}, certs)
        service = {"name": "hooks", "namespace": os.environ["NAMESPACE"]}
        webhook = {"name": "no.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None"}
        webhook["clientConfig"] = {"service": service, "caBundle": base64.b64encode(open(certs + "/ca.crt", "rb").read()).decode()}
        webhook["rules"] = [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE"]}]
        path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
        call("POST", path, {"metadata": {"name": "op"}, "webhooks": [webhook]})
        idle()
        """
    operator(code, "command: [(( build.path )), (( webhook.port )), (( webhook.certs ))]")
    outcomes = "outcomes: {buggy: made.code == 201, fixed: made.message.contains('denied the request')}"
    scenario(on_op(f"steps: [{{id: made, create: {config_map('a')}, may_fail: true}}]\n{outcomes}"))
    assert observed(run()) == ["fixed"]


@pytest.mark.parametrize(
    ("keys", "files", "message"),
    [
        ("manifests: {chart: chart}", {"chart/templates/a.yaml": "{{ .Values.a.b }}"}, "does not render.*nil pointer"),
        ("manifests: k", {"k/kustomization.yaml": "resources: [gone.yaml]"}, "does not render.*gone.yaml"),
        ('crds: (( build.version + ".yaml" ))', {}, "'1.0.0.yaml' names no manifest file"),
        (
            "manifests: d.yaml\ndeployments: manger",
            {"d.yaml": DEPLOYMENT},
            "no Deployment manger; did you mean 'manager'",
        ),
        ("manifests: a.yaml\ndeployments: op", {"a.yaml": ACCOUNT}, "no Deployment op; they have none"),
        ("manifests: [a.yaml, d.yaml]", {"a.yaml": ACCOUNT, "d.yaml": DEPLOYMENT}, "add 'deployments: manager'"),
    ],
)
def test_manifests_that_cannot_be_used_are_refused_before_a_cluster_starts(keys, files, message, monkeypatch):
    monkeypatch.setattr("kuberepro.backends.local.Local.start", lambda *_: pytest.fail("a cluster was started"))
    operator("idle()", keys)
    for name, text in {"chart/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", **files}.items():
        write(f"subjects/{name}", text)
    scenario(on_op(HOLDS))
    with pytest.raises(BadInput, match=f"(?s){message}"):
        run()
