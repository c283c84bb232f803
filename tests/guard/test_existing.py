"""A cluster that we did not start. The warm control plane plays the user's."""

import json
import signal
from pathlib import Path

import pytest

from kuberepro.engine import cleaner, verdict
from support.commands import Running, eventually, kuberepro, run
from support.files import crd, scenario, write

MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: mine}}"
ROLE = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: mine}}"
FIXED = "settle: 0\noutcomes: {buggy: ns == '', fixed: ns != ''}"


@pytest.fixture(scope="module")
def theirs(warm, kubectl_for):
    kubectl = kubectl_for(warm["kubeconfig"])
    kubectl("create namespace lent")
    kubectl("-n lent create configmap precious --from-literal a=b")
    kubectl("-n lent create serviceaccount guest")
    kubectl("-n lent create role guest --verb create,delete,list,get --resource configmaps")
    kubectl("-n lent create rolebinding guest --role guest --serviceaccount lent:guest")
    eventually(
        lambda: (
            "kube-root-ca.crt" in kubectl("-n lent get configmaps") and "Terminating" not in kubectl("get namespaces")
        )
    )
    yield kubectl
    kubectl("delete namespace lent --wait=false")


def snapshot(kubectl):
    """Every object with its revision, but for those that the control plane rewrites by itself."""
    kinds = set(kubectl("api-resources --verbs list -o name").split()) - {
        "componentstatuses",
        "leases.coordination.k8s.io",
        "events",
        "events.events.k8s.io",
    }
    items = json.loads(kubectl(f"get {','.join(sorted(kinds))} -A -o json"))["items"]
    return {
        (each["kind"], each["metadata"].get("namespace"), each["metadata"]["name"], each["metadata"]["resourceVersion"])
        for each in items
        if each["metadata"].get("namespace") in (None, "default", "kube-system", "lent")
        and each["kind"] not in ("FlowSchema", "RangeAllocation")
    }


@pytest.fixture
def untouched(theirs, warm):
    before = snapshot(theirs)
    yield ["--kubeconfig", warm["kubeconfig"], "--json"]
    assert snapshot(theirs) ^ before == set()


@pytest.mark.parametrize("where", [[], ["--namespace", "lent"]])
def test_it_is_left_as_it_was_after_success_failure_and_ctrl_c(untouched, where):
    steps = f"""
        steps:
          - create: {crd("Visit")}
          - apply: {{apiVersion: example.com/v1, kind: Visit, metadata: {{name: v}}}}
          - create: {ROLE}
          - run: kubectl create clusterrolebinding by-tool --clusterrole mine --user x
          - run: kubectl create deployment d --image none.invalid/x
          - wait: {{get: pods}}
    """.replace("\n        ", "\n").rstrip()
    arguments = [*untouched, *where, "--allow-cluster-writes"]
    scenario(f"{steps}\n{FIXED}", "success")
    scenario(f"{steps}\n  - run: kubectl get secret/none\n{FIXED}", "failure")
    assert [case["status"] for case in kuberepro("run", *arguments).cases] == ["inconclusive", "passed"]
    running = Running("run", scenario(f"{steps}\n  - run: sleep 7774\n{FIXED}", "interrupted"), *arguments)
    running.wait_for("sleep 7774")
    running.process.send_signal(signal.SIGINT)
    assert running.finish().status == 130


def test_what_would_touch_other_things_is_skipped_with_the_reason(untouched):
    cases = {
        "a": (f"steps: [{{create: {ROLE}}}]", "--allow-cluster-writes"),
        "b": (
            "steps: [{run: kubectl create clusterrole x --verb get --resource pods, may_fail: true}]",
            "--allow-cluster-writes",
        ),
        "c": ("steps: [{patch: configmap/precious, with: {data: {a: c}}, may_fail: true}]", "did not create"),
        "d": ("steps: [{run: kubectl delete configmap precious, may_fail: true}]", "did not create"),
        "e": ("steps: [{request: DELETE configmaps}]", "DELETE all"),
        "f": (
            "steps: [{request: {method: DELETE, path: configmap/precious, body: {kind: DeleteOptions}}, dry_run: true}]",
            "did not create",
        ),
        "g": ("steps: [{apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: precious}}}]", "did not create"),
        "h": ("steps: [{run: kubectl -n kube-system create configmap x}]", "outside its own namespace"),
        "i": ("steps: [{wait: {get: configmap/precious}}]", "already"),
        "j": ("cluster: {exclusive: true}", "to itself"),
        "k": ("cluster: {flags: [--v=2]}", "flags"),
        "l": ("steps: [{run: kubectl delete namespace lent --wait=false}]", "did not create"),
    }
    for name, (text, _) in cases.items():
        scenario(f"{text}\n{FIXED}", name)
    done = kuberepro("run", *untouched, "--namespace", "lent")
    assert done.status == 3
    for case in done.cases:
        assert (case["status"], cases[case["scenario"]][1] in case["reason"]) == ("skipped", True), case


def test_a_controller_is_not_made_to_take_what_is_theirs(theirs, warm):
    volume = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/theirs"}}
    claim = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
    theirs(
        "create -f -",
        json.dumps({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "free"}, "spec": volume}),
    )
    theirs("-n lent run bare --image none.invalid/x -l app=web")
    scenario(f"steps: [{{run: kubectl create deployment web --image none.invalid/x}}]\n{FIXED}", "adopts")
    scenario(
        f"steps: [{{create: {{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: c}}, spec: {claim}}}}}]\n{FIXED}",
        "claims",
    )
    adopts, claims = run(kubeconfig=Path(warm["kubeconfig"]), namespace="lent")
    theirs("-n lent delete pod/bare pv/free")
    assert (adopts.status, "could act on what the namespace lent holds" in adopts.reason) == ("skipped", True)
    assert (claims.status, "persistentvolumeclaims" in claims.reason) == ("skipped", True)


@pytest.mark.internal_error
def test_a_fault_of_our_own_still_cleans_up_and_redacts(untouched, warm, monkeypatch):
    def crash(*_):
        raise RuntimeError("with hush-hush in its message")

    monkeypatch.setattr(verdict, "decide", crash)
    scenario(
        f"steps: [{{create: {{apiVersion: v1, kind: Secret, metadata: {{name: s}}, stringData: {{k: hush-hush}}}}}}]\n{FIXED}"
    )
    (result,) = run(kubeconfig=Path(warm["kubeconfig"]), namespace="lent")
    assert (result.status, "with REDACTED in" in result.reason) == ("inconclusive", True)


def test_permission_to_write_is_not_permission_to_change(untouched):
    scenario(f"steps: [{{apply: {ROLE.replace('mine', 'view')}}}]\n{FIXED}")
    (case,) = kuberepro("run", *untouched, "--allow-cluster-writes").cases
    assert (case["status"], "has one already" in case["reason"]) == ("skipped", True)


def test_what_was_there_before_does_not_pass_for_a_fix(untouched):
    scenario("timeout: 200ms\noutcomes: {buggy: ns == '', fixed: {get: configmaps, like: {data: {a: b}}}}")
    assert kuberepro("run", *untouched, "--namespace", "lent").cases[0]["status"] == "inconclusive"


def kubeconfig_with(warm, user):
    config = json.loads(Path(warm["kubeconfig"]).read_text())
    config["users"].append({"name": "other", "user": user})
    config["contexts"].append({"name": "other", "context": {"cluster": "kuberepro", "user": "other"}})
    return ["--kubeconfig", write("their config", json.dumps(config)), "--context", "other", "--json"]


def plugin(script):
    return {
        "exec": {
            "apiVersion": "client.authentication.k8s.io/v1",
            "command": str(write("plugin", f"#!/bin/sh\n{script}")),
        }
    }


def test_a_guest_with_an_exec_plugin_is_told_the_missing_verb(warm, theirs):
    token = theirs("-n lent create token guest").strip()
    credential = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": token}}
    guest = kubeconfig_with(warm, plugin(f"echo '{json.dumps(credential)}'"))
    scenario(f"steps: [{{create: {MAP}}}, {{run: kubectl config view --raw}}]\n{FIXED}", "allowed")
    scenario(f"steps: [{{create: {MAP.replace('ConfigMap', 'Secret')}}}]\n{FIXED}", "refused")
    assert {case["reason"] for case in kuberepro("run", *guest).cases} == {
        "you may not create namespaces here; name one with --namespace"
    }
    assert [case["reason"] for case in kuberepro("run", *guest, "--namespace", "lent").cases] == [
        "",
        "you may not create secrets here",
    ]
    assert not [file for file in Path("reports").rglob("*.json") if token[-20:] in file.read_text()]


def test_a_kubeconfig_and_a_tool_may_impersonate(warm, theirs):
    admin = json.loads(Path(warm["kubeconfig"]).read_text())["users"][0]["user"]
    user = admin | {"as": "system:serviceaccount:lent:guest", "as-groups": ["a", "system:authenticated"]}
    guest = kubeconfig_with(warm, user | {"as-user-extra": {"example.com/why": ["test"]}})
    scenario("""
        steps:
          - {id: me, run: kubectl auth whoami -o json}
          - {id: other, run: kubectl auth whoami -o json --as x --as-group b --as-group c}
        outcomes:
          buggy: me.json.status.userInfo.username == "kuberepro-admin"
          fixed:
            - like: {me: {json: {status: {userInfo: {groups: [a, "system:authenticated"], extra: {example.com/why: [test]}}}}}}
            - other.json.status.userInfo.groups == ["b", "c", "system:authenticated"]
    """)
    assert "you may not create namespaces" in kuberepro("run", *guest).cases[0]["reason"]
    assert kuberepro("run", *guest, "--namespace", "lent").cases[0]["observed"] == "fixed"


def test_a_broken_kubeconfig_is_named_by_line_and_not_quoted():
    scenario(FIXED)
    done = kuberepro("run", "--kubeconfig", write("config", "users:\n- user:\n\ttoken: hush-hush"))
    assert (done.status, "line 3 is not valid YAML" in done.stderr, "hush" in done.stderr) == (2, True, False)


def test_a_socks_proxy_is_refused_by_name(warm):
    config = json.loads(Path(warm["kubeconfig"]).read_text())
    config["clusters"][0]["cluster"]["proxy-url"] = "socks5://127.0.0.1:9"
    scenario(FIXED)
    done = kuberepro("run", "--kubeconfig", write("config", json.dumps(config)))
    assert (done.status, "must be an http" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("user", "message"), [("plugin", "exec plugin failed"), ({"token": "wrong\n"}, "does not accept")]
)
def test_bad_credentials_stop_the_run(warm, user, message):
    scenario(FIXED)
    done = kuberepro("run", *kubeconfig_with(warm, plugin("echo no login >&2; exit 1") if user == "plugin" else user))
    assert (done.status, message in done.stderr) == (2, True)


def test_it_is_used_only_when_named(warm):
    scenario(FIXED)
    done = kuberepro("run", "--backend", "existing", env={"KUBECONFIG": warm["kubeconfig"]})
    assert (done.status, "--kubeconfig or --context" in done.stderr) == (2, True)
    assert "this cluster runs v1.29.4" in kuberepro("run", "--kubeconfig", warm["kubeconfig"], "--k8s", "1.30").stderr


def test_plan_creates_nothing(untouched):
    plan = kuberepro("run", "kubeletconfig-pruning", "--plan", *untouched).json["plan"]
    assert plan[0]["creates"] == [
        "a new Namespace",
        "CustomResourceDefinition kubeletconfigs.machineconfiguration.openshift.io",
        "KubeletConfig test",
    ]
    assert not Path("reports").exists()


@pytest.mark.slow
def test_stand_ins_come_and_go_with_their_crds(untouched):
    assert {case["status"] for case in kuberepro("run", "operatorgroup-secret", *untouched).cases} == {"skipped"}
    done = kuberepro("run", "operatorgroup-secret", "deploymentconfig-apply", *untouched, "--allow-cluster-writes")
    assert [case["reason"] for case in done.cases] == [""] * 6


def test_a_finalizer_that_sticks_is_named_and_not_removed(theirs, warm, monkeypatch):
    monkeypatch.setattr(cleaner, "CLEANUP_SECONDS", 1)
    scenario(f"steps: [{{create: {MAP.replace('mine', 'held, finalizers: [example.com/hold]')}}}]\n{FIXED}")
    (result,) = run(kubeconfig=Path(warm["kubeconfig"]), namespace="lent")
    theirs('-n lent patch configmap held --type merge -p {"metadata":{"finalizers":null}}')
    assert (result.status, result.observed) == ("inconclusive", None)
    assert "configmaps/held (held by finalizers: example.com/hold" in result.reason
