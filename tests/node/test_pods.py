"""What scenarios can do on real nodes."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from kuberepro.backends import local_releases
from kuberepro.downloads.store import Store
from kuberepro.node import cgroups, host
from kuberepro.reporting import verification
from support.commands import run
from support.files import write
from support.images import image
from support.pods import IDLE, by_name, phase, pod, runs, with_pods

pytestmark = pytest.mark.node


def test_two_nodes_with_services_dns_exec_port_forward_logs_and_restarts():
    web = pod("web", "echo hello > /tmp/index.html; exec httpd -f -h /tmp", nodeName="node-1")
    script = f"until timeout 1 wget -qO- web; do sleep 0.1; done 2> /dev/null; echo early; {IDLE}"
    with_pods(f"""
        cluster:
          nodes: 2
          feature_gates: {{SidecarContainers: false}}
          flags: {{kubelet: {{max-pods: 42}}, kube-proxy: {{v: 2}}}}
        steps:
          - create: [{web}, {pod("client", script, nodeName="node-2")}]
          - create: {{apiVersion: v1, kind: Service, metadata: {{name: web}}, spec: {{selector: {{app: web}}, ports: [{{port: 80}}]}}}}
          - wait: {{log: pod/client/main, that: 'self == "hello\\nearly\\n"'}}
          - stop: kubelet
          - create: {pod("later", "true")}
          - wait: {phase("later", "Pending")[:-1]}, for: 1s}}
          - start: kubelet
          - wait: {phase("later", "Succeeded")}
          - {{id: forward, run: "kubectl port-forward pod/web :80", background: true}}
          - wait: forward.stdout.contains("->")
          - {{id: got, run: [curl, -s, '(( forward.stdout.split(" ")[2] ))']}}
          - {{id: again, restart: kube-proxy}}
          - {{id: said, run: [kubectl, exec, client, --, sh, -c, "echo late > /proc/1/fd/1; hostname"]}}
        outcomes:
          buggy: {phase("client", "Failed")}
          fixed:
            - got.stdout == "hello\\n" && said.stdout == "client\\n" && cluster.nodes == ["node-1", "node-2"]
            - {phase("later", "Succeeded")}
            - {{log: pod/client, since: again, that: 'self == "late\\n"'}}
            - {{get: node/node-2, like: {{status: {{capacity: {{pods: "42"}}}}}}}}
            - {{log: kube-proxy, since: again, that: 'self.contains("SidecarContainers=false")'}}
            - {{metrics: kubelet, like: {{name: kubernetes_feature_enabled, labels: {{name: SidecarContainers}}, value: 0}}}}
            - {{metrics: kube-proxy, like: {{name: kubeproxy_sync_proxy_rules_duration_seconds_count}}}}
    """)
    (result,) = run()
    assert by_name([result]) == {"bug": "fixed"}, result.misses
    assert result.scaffolding == ["the image busybox, made from this machine's busybox"]


def test_what_a_node_cannot_or_may_not_run_is_skipped_and_its_neighbours_go_on():
    secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: correct-horse-battery}}"
    leak = pod("p", "echo $key | rev; echo $key | base64", {"envFrom": [{"secretRef": {"name": "s"}}]})
    outcomes = "{buggy: {log: pod/p, that: self.contains('yrettab')}, fixed: ns == ''}"
    with_pods(f"steps: [{{create: [{secret}, {leak}]}}]\noutcomes: {outcomes}", "leak")
    runs("offline", pod("p", "! timeout 2 wget -qO- 10.250.0.1:5000/v2/library/busybox/manifests/latest?ns=docker.io"))
    runs("absent", pod("p", "true", {"image": "example.com/nginx:1"}))
    failing = "{get: events, that: 'items.exists(e, e.message.contains(\"ErrImagePull\"))'}"
    meant = pod("p", "true", {"image": "none.invalid/x"})
    with_pods(f"steps: [{{create: {meant}}}]\noutcomes: {{buggy: {failing}, fixed: ns == ''}}", "meant")
    template = json.loads(pod("p", "true", {"securityContext": {"capabilities": {"add": ["SYS_ADMIN"]}}}))
    job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "j"}, "spec": {"template": template}}
    outcomes = "{buggy: {get: pods, absent: true, for: 20s}, fixed: {get: job/j, like: {status: {succeeded: 1}}}}"
    with_pods(f"steps: [{{create: {json.dumps(job)}}}]\noutcomes: {outcomes}", "powerful")

    results = run()
    found = by_name(results)
    powerful = found.pop("powerful")
    assert "adds the capability SYS_ADMIN, which as root" in powerful if host.is_root() else powerful == "fixed"
    assert found == {
        "absent": "skipped: a pod waits for the image example.com/nginx:1, which is downloaded only with --pull",
        "leak": "buggy",
        "meant": "buggy",
        "offline": "fixed",
    }
    (stored,) = (str(each) for each in results if each.scenario == "leak")
    assert "esroh" not in stored and "Y29ycmVj" not in stored


@pytest.mark.parametrize("has_cgroups", [True, False])
def test_limits_are_enforced_or_the_case_is_skipped(has_cgroups, monkeypatch):
    if has_cgroups and not cgroups.are_available():
        pytest.skip("needs cgroups")
    monkeypatch.setattr(cgroups, "are_available", lambda: has_cgroups)
    greedy = pod(
        "p",
        "sleep 0.5; exec dd if=/dev/zero of=/dev/null bs=99M count=1",
        {"resources": {"limits": {"memory": "30Mi"}}},
    )
    killed = "{get: pod/p, like: {status: {containerStatuses: [{state: {terminated: {exitCode: 137}}}]}}}"
    with_pods(
        f"steps: [{{create: {greedy}}}]\noutcomes: {{buggy: {phase('p', 'Succeeded')}, fixed: {killed}}}", "limits"
    )
    if has_cgroups:
        assert by_name(run()) == {"limits": "fixed"}
        return
    runs("plain", pod("p", "true"))
    text = "steps: [{id: r, request: /api/v1/nodes/node-1/proxy/stats/summary, may_fail: true}]"
    with_pods(f"{text}\noutcomes: {{buggy: r.code != 200, fixed: r.code == 200}}", "statistics")
    found = by_name(run())
    assert found["limits"].startswith("skipped: Pod p sets limits, and this node would ignore")
    assert found["statistics"].startswith("skipped: it reads /proxy/stats, and this node would ignore")
    assert found["plain"] == "fixed"


def test_an_image_is_pulled_through_the_users_mirror_and_kept(registry, monkeypatch, tmp_path, private_cache):
    address, push = registry
    shell = {"usr/bin/sh": host.find("busybox").read_bytes()}
    pushed = push(image("say.tar", "right", more=shell), "team/say:1")
    (tmp_path / "cache/downloads").mkdir(parents=True)
    for entry in (private_cache / "downloads").glob("[!.]*"):
        if entry.name != "pod-images":
            (tmp_path / "cache/downloads" / entry.name).symlink_to(entry.resolve())
    monkeypatch.setenv("KUBEREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KUBEREPRO_REGISTRY_MIRROR", address)
    runs("say", pod("p", container={"image": "example.com/team/say:1", "command": None}))
    (pulled,) = run(pull=True)
    assert (pulled.observed, pulled.digests["example.com/team/say:1"]) == ("fixed", pushed.partition("@")[2])
    shutil.rmtree("registry/docker")
    assert by_name(run()) == {"say": "fixed"}


def test_a_vendors_kube_proxy_runs_beside_the_release_and_serve_is_reached():
    real = local_releases.published(Store(), "1.29.4", ["kube-proxy"]).programs["kube-proxy"]
    script = f'#!/bin/sh\n[ "$1" = --version ] && exec {real} "$@"\necho mine; exec /opt/kuberepro/kubelet --wrong'
    write("build/kube-proxy", script)
    runs("bug", pod("p", "true"))
    (result,) = run(build="build", k8s=None)
    assert result.status == "inconclusive" and "kube-proxy of node-1 exited with status 1" in result.reason
    shutil.copy(real, "build/kube-proxy")
    local_releases.own.cache_clear()
    with_pods(f"""
        steps:
          - id: hook
            serve:
              tls: true
              replies:
                body:
                  apiVersion: admission.k8s.io/v1
                  kind: AdmissionReview
                  response: {{uid: (( request.json.request.uid )), allowed: false}}
          - create:
              apiVersion: admissionregistration.k8s.io/v1
              kind: ValidatingWebhookConfiguration
              metadata: {{name: hook}}
              webhooks:
                - name: no.example.com
                  admissionReviewVersions: [v1]
                  sideEffects: None
                  clientConfig: {{url: (( hook.url )), caBundle: (( base64.encode(bytes(hook.ca)) ))}}
                  rules: [{{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}}]
          - {{id: made, create: {pod("p")}, may_fail: true}}
        outcomes: {{buggy: made.code == 201, fixed: made.message.contains("denied the request")}}
    """)
    (result,) = run(build="build", k8s=None)
    assert by_name([result]) == {"bug": "fixed"}
    assert "kube-proxy" in result.digests
    assert result.scaffolding[0].endswith("kube-scheduler, kubelet of 1.29.4, which the build lacks")
    assert "so the fix could also lie there" in verification.headline([replace(result, role="candidate")], True, 1000)


def test_a_pod_that_had_no_chance_to_fail_is_not_fixed():
    outcomes = f"outcomes: {{buggy: {phase('p', 'Failed')}, fixed: {{get: pod/p, that: self.status.phase != 'Failed', for: 4s}}}}"
    with_pods(f"steps: [{{stop: kubelet}}, {{create: {pod('p', 'false')}}}]\n{outcomes}", "stopped")
    absent = pod("p", "false", {"image": "mine:dev", "imagePullPolicy": "Never"})
    waiting = "{wait: {get: pod/p, that: 'self.status.containerStatuses[0].state.waiting.reason.startsWith(\"Err\")'}}"
    with_pods(f"steps: [{{create: {absent}}}, {waiting}]\n{outcomes}", "never")
    found = by_name(run())
    assert found["stopped"].endswith("cannot start while the kubelet is stopped")
    assert found["never"].startswith("skipped: a pod waits for the image mine:dev")


def test_a_vendors_kubelet_that_a_step_has_replaced_is_not_fixed():
    Path("build").mkdir()
    Path("build/kubelet").symlink_to(local_releases.published(Store(), "1.29.4", ["kubelet"]).programs["kubelet"])
    with_pods("steps: [{restart: kubelet, build: 1.29.4}]\noutcomes: {buggy: ns == '', fixed: ns != ''}")
    assert "another version runs in place of the build" in by_name(run(build="build", k8s=None))["bug"]
