"""Each scenario here reaches `fixed` only if its steps did what the format says."""

import json
import math
import os
import textwrap
import threading
from pathlib import Path

import pytest

import kuberepro as kuberepro_api
from kuberepro.backends import warm as warm_clusters
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.engine.readers import Reader, Reading, Selection
from support.commands import eventually, kuberepro, run
from support.files import crd, scenario, write

pytestmark = pytest.mark.usefixtures("warm")


def holds(text, name="bug"):
    """`fixed` is the list of checks at the end of the text."""
    head, _, checks = textwrap.dedent(text).partition("\nthen:\n")
    scenario(f"{head}\nsettle: 0\noutcomes:\n  buggy: ns == ''\n  fixed:\n{checks}", name)


def all_fixed(**options):
    results = run(**options)
    assert [(each.observed, each.reason, each.misses[1:] if not each.observed else []) for each in results] == [
        ("fixed", "", [])
    ] * len(results)
    return results


def test_values_namespaces_and_computed_values():
    holds("""
        namespace: from-report
        steps:
          - create: {apiVersion: v1, kind: Namespace, metadata: {name: from-report, labels: {a: b}}}
          - id: made
            create:
              apiVersion: v1
              kind: PodTemplate
              metadata:
                name: t
                namespace: from-report
                annotations: {day: 2024-01-02, text: "${X} ${{X}} $(X) {{ x }} (( ns ))", other: from-report, ns: (( ns ))}
              template:
                spec:
                  hostNetwork: yes
                  priority: (( cluster.minor + 1 ))
                  containers: [{name: c, image: x}]
                  volumes: [{name: v, secret: {secretName: s, defaultMode: 0640}}]
        then:
          - get: podtemplate/t
            like:
              metadata: {annotations: {day: "2024-01-02", text: "${X} ${{X}} $(X) {{ x }} (( ns ))", other: from-report}}
              template: {spec: {hostNetwork: true, priority: 30, volumes: [{secret: {defaultMode: 416}}]}}
            that: self.metadata.annotations.ns == ns && made.object.metadata.uid == self.metadata.uid
          - {get: (( "namespace/" + ns )), like: {metadata: {labels: {a: b}}}}
    """)
    all_fixed()


def test_writes_and_their_options():
    holds("""
        steps:
          - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {l: one}}, data: {x: "1"}}
          - {patch: cm/a, with: {data: {merged: "2"}}}
          - {patch: configmaps/a, with: [{op: remove, path: /data/x}]}
          - {id: dry, dry_run: true, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: dry}}}
          - {id: warned, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, odd: 1}}
          - {id: strict, may_fail: true, query: {fieldValidation: Strict}, create: {apiVersion: v1, kind: ConfigMap, odd: 1}}
          - {id: nobody, as: nobody, request: GET configmap/a, may_fail: true}
          - {id: left, when: cluster.minor < 20, delete: configmap/a}
          - {id: raw, request: {method: POST, path: configmaps, body: "metadata: {name: c}", headers: {content-type: application/yaml}}}
          - delete: configmap/b
          - create: {apiVersion: v1, kind: ResourceQuota, metadata: {name: q}}
          - {id: status, patch: quota/q, subresource: status, with: {status: {used: {pods: 3}}}}
          - {id: late, request: GET configmap/kube-root-ca.crt, until: [self.code == 200, code == late.code, {like: {code: 200}}]}
        then:
          - {get: configmaps, labels: {l: one}, that: "size(items) == 1 && items[0].data == {'merged': '2'}"}
          - {get: configmaps, like: {metadata: {name: c}}}
          - {get: configmap/dry, absent: true}
          - {any: [{get: configmap/b}, {get: configmap/a}]}
          - {get: configmap/b, absent: true}
          - like: {dry: {code: 201}, strict: {code: 400}, nobody: {code: 403}, left: {skipped: true}, late: {code: 200}}
          - warned.warnings == ['unknown field "odd"'] && status.object.status.used.pods == "3"
    """)
    all_fixed()


def test_commands_get_a_fresh_folder_and_nothing_of_the_users(monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "theirs")
    write("scenarios/bug/a file.txt", "x").write_bytes(b"a\r\n\xff${X}")
    holds(f"""
        steps:
          - {{id: env, run: env, env: {{MINE: 1.30}}}}
          - {{id: dump, run: od -An -tx1 "a file.txt"}}
          - {{run: rm "a file.txt"}}
          - {{id: cat, run: cat, stdin: '{{"a": [1]}}'}}
          - {{id: version, run: kubectl version -o json}}
          - {{id: where, run: [kubectl, create, configmap, '(( "m" + string(cat.json.a[0]) ))', "-o=jsonpath={{.metadata.namespace}}"]}}
        then:
          - env.stdout.contains("MINE=1.30") && env.stdout.contains("NAMESPACE=" + ns) && !env.stdout.contains("theirs")
          - '!env.stdout.contains("HOME={Path.home()}\\n")'
          - dump.stdout.trim() == "61 0d 0a ff 24 7b 58 7d"
          - version.json.clientVersion.gitVersion == version.json.serverVersion.gitVersion
          - where.stdout == ns
          - get: configmap/m1
    """)
    all_fixed()
    assert Path("scenarios/bug/a file.txt").exists()


def test_cases_with_the_same_cluster_scoped_names_take_turns_and_leave_none():
    for name in ("one", "two", "three"):
        write(
            f"scenarios/{name}/role.yaml",
            "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: by-tool}",
        )
        holds(
            f"""
            steps:
              - create: {crd("Turn", "Cluster")}
              - apply: {{apiVersion: example.com/v1, kind: Turn, metadata: {{name: {name}, finalizers: {["example.com/stuck"] * (name == "one")}}}}}
              - run: kubectl create -f role.yaml
              - {{id: seen, run: kubectl get turns -o name}}
            then:
              - seen.stdout.trim() == "turn.example.com/{name}"
            """,
            name,
        )
    all_fixed()
    left = kuberepro("exec", "--k8s", "1.29", "--", "kubectl", "get", "crds,clusterroles", "-o", "name").stdout
    assert "admin" in left and "turns" not in left and "by-tool" not in left


def test_cases_run_side_by_side(tmp_path):
    for name, other in (("one", "two"), ("two", "one")):
        holds(
            f"steps: [{{run: touch {tmp_path}/{name}}}, {{id: met, run: ls {tmp_path}/{other}, until: self.exit == 0}}]\nthen:\n  - met.exit == 0",
            name,
        )
    all_fixed()


def test_simulated_nodes_take_only_their_own_cases_pods():
    pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x}]}}"
    for name in ("one", "two"):
        holds(
            f"""
            cluster: {{nodes: 2}}
            steps:
              - create: {pod}
              - run: kubectl create -f -
                stdin: >-
                  {{"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {{"name": "d"}}, "spec": {{"selector": {{"matchLabels": {{"a": "b"}}}},
                  "template": {{"metadata": {{"labels": {{"a": "b"}}}}, "spec": {{"containers": [{{"name": "c", "image": "x"}}]}}}}}}}}
            then:
              - {{get: pods, that: "size(items) == 3 && items.all(pod, pod.spec.nodeName in cluster.nodes)", for: 2s}}
              - {{get: nodes, that: size(items) == 2}}
            """,
            name,
        )
    holds(f"steps: [{{create: {pod}}}]\nthen:\n  - {{get: pod/p, that: '!has(self.spec.nodeName)', for: 3s}}", "none")
    assert [bool(each.scaffolding) for each in all_fixed()] == [False, True, True]


def test_flags_gates_logs_and_an_upgrade_on_the_same_etcd():
    holds("""
        cluster:
          start: previous
          feature_gates: {ComponentFlagz: ">=1.33", NoSuchGate: "<1.20"}
          flags: {kube-apiserver: [--service-node-port-range=31000-31000]}
        steps:
          - {id: old, request: /version, when: cluster.minor == 33}
          - create: {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort, ports: [{port: 1}]}}
          - upgrade: tested
          - {id: new, request: /version}
          - request: {path: /flagz, headers: {Accept: text/plain}}
        then:
          - old.object.minor == "33" && new.object.minor == "34" && cluster.minor == 34
          - {get: service/s, like: {spec: {ports: [{nodePort: 31000}]}}}
          - {log: kube-apiserver, that: self.contains("Serving securely")}
    """)
    assert all_fixed(k8s="1.34")[0].kubernetes == "v1.34.3"


@pytest.mark.parametrize(
    ("requires", "reason"),
    [
        ("{kubernetes: '>=1.30'}", ">=1.30"),
        ("{apis: route.openshift.io/v1}", "route.openshift.io"),
    ],
)
def test_unmet_requirements_skip_with_the_reason_and_nothing_run_is_not_success(requires, reason):
    holds(f"requires: {requires}\nthen:\n  - ns != ''")
    done = kuberepro("run", "--k8s", "1.29", "--json")
    assert (done.status, done.cases[0]["status"], reason in done.cases[0]["reason"]) == (3, "skipped", True)


def test_a_failure_can_be_kept_with_events_and_a_hint_and_the_next_run_clears_it_up():
    holds(f"""
        timeout: 5s
        steps:
          - create: {crd("Kept")}
          - create: {{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {{containers: [{{name: c, image: x}}]}}}}
        then:
          - {{get: pod/p, that: self.status.phase == "Running"}}
    """)
    done = kuberepro("run", "--k8s", "1.32", "--keep-on-failure", "--junitxml", "junit.xml")
    try:
        assert done.status == 3 and 'errors="1"' in Path("junit.xml").read_text()
        assert all(text in done.stdout for text in ('self.status.phase: "Pending"', "FailedScheduling", "no kubelet"))
        kubectl = packages.kubectl(Store(), "1.32.3").path / "bin/kubectl"
        look = done.stdout.partition("Kept: ")[2].splitlines()[0].replace("kubectl", str(kubectl))
        assert "pod/p" in os.popen(f"HOME=. {look}").read()
        holds(f"steps: [{{create: {crd('Kept')}}}]\nthen:\n  - get: crd/kepts.example.com")
        all_fixed(k8s="1.32")
        eventually(lambda: not warm_clusters.slots("1.32.3"))
    finally:
        kuberepro("down", "--k8s", "1.32")
    assert all_fixed(k8s="1.32", keep_on_failure=True)
    assert "No warm cluster" in kuberepro("down", "--k8s", "1.32").stdout


def test_a_watch_that_ends_is_resumed_and_one_that_is_too_old_starts_afresh():
    late = {"apiVersion": "example.com/v1", "kind": "Late", "metadata": {"name": "a"}}
    with kuberepro_api.cluster("1.29") as cluster, cluster.namespace() as namespace:
        namespace.create(json.loads(crd("Late")))
        source = Reader(namespace._sandbox.client, Selection("late/a", namespace.name, ""), threading.Event())
        source.refresh()
        source.reading = Reading([], revision=1)  # older than the new kind's watch cache: 410 Gone
        source.watch()
        eventually(lambda: not source.watched, 20)
        source.refresh()
        source.watch()
        source.refresh()
        source.close()
        namespace.apply(late)
        namespace.delete("late/a")
        source.refresh()
        assert not source.covered
        source.watch()
        seen = eventually(lambda: [item for each in source.states_until(math.inf) for item in each.items])
        assert (seen[0]["metadata"]["name"], source.covered) == ("a", True)
        source.close()
