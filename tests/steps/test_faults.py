"""Faults between a real process and a real server, and the check `requests`."""

import re
import shlex
from pathlib import Path

import pytest

from kuberepro.kube.api_request import ApiRequest
from kuberepro.reporting import rerun, timeline
from support.commands import kuberepro, run
from support.files import scenario, write
from support.operators import config_map, observed, on_op, operator


def test_a_bug_that_needs_a_crash_between_two_writes():
    """1.0.0 takes its first write as the sign that all is done. With no crash, both builds work."""
    buggy = """
        for name in added():
            if name == "order" and not exists("receipt"):
                put("receipt"), put("parcel")
        """
    operator({"1.0.0": buggy, "1.0.1": buggy.replace('exists("receipt")', 'exists("parcel")')})
    steps = f"""
        steps:
          - {{id: crash, fault: {{verb: create, resource: configmaps, name: receipt, kill: true, times: 1}}}}
          - create: {config_map("order")}
          - wait: [crash.fired == 1, {{get: configmap/receipt}}, {{get: configmap/parcel, absent: true}}]
          - start: op
        outcomes:
          buggy: {{get: configmap/parcel, absent: true, for: 2s}}
          fixed: {{get: configmap/parcel}}
    """
    scenario(on_op(steps, "{1.0.0: buggy, 1.0.1: fixed}"))
    results = run()
    assert observed(results) == ["buggy", "fixed"]
    story = timeline.as_text(results[1])
    assert re.search(
        r"(?s)1\. fault.*create configmaps.*receipt.*4\. start op.*create configmaps.*parcel.*: 201", story
    ), story
    (again,) = kuberepro(*shlex.split(rerun.command(results[0]))[1:], "--json").cases
    assert (again["id"], again["path"]) == (results[0].id, "scenarios/bug")


def test_errors_delays_holds_and_held_watches():
    operator("""
        for name in added():
            say("saw", name)
            if name == "errors":
                say("codes", [put(f"e{number}") for number in range(4)])
            if name == "slow":
                began = time.time()
                say("took a second:", put("s") == 201 and time.time() - began > 1)
            if name == "held":
                put("h")
    """)
    text = f"""
        steps:
          - {{id: errors, fault: {{verb: create, resource: cm, code: 503, after: 1, times: 2}}}}
          - create: {config_map("errors")}
          - wait: {{log: op, that: 'self.contains("codes [201, 503, 503, 201]")'}}
          - fault: {{name: s, delay: 1s}}
          - create: {config_map("slow")}
          - wait: {{log: op, that: 'self.contains("took a second: True")'}}
          - {{id: hold, fault: {{verb: [create, update], name: h, hold: true}}}}
          - create: {config_map("held")}
          - wait: [hold.fired == 1, {{get: configmap/h, absent: true, for: 0.5s}}]
          - heal: hold
          - wait: {{log: op, that: self.contains("saw h\\n")}}
          - {{id: stale, fault: {{verb: watch, resource: configmaps, hold: true}}}}
          - create: {config_map("late")}
          - wait: [stale.fired == 1, {{log: op, that: '!self.contains("saw late")', for: 0.5s}}]
          - heal: stale
        outcomes:
          buggy: errors.fired != 2
          fixed:
            - {{log: op, that: self.contains("saw late")}}
            - requests: {{verb: create}}
              that: items.map(r, r.name + string(r.code)) == ["e0201", "e1503", "e2503", "e3201", "s201", "h201"]
            - {{requests: {{verb: create}}, since: hold, that: size(items) == 1}}
    """
    scenario(on_op(text))
    (result,) = run()
    assert observed([result]) == ["fixed"]
    assert "create configmaps e1: 503 (a fault of the scenario)" in str(result.attachments)


def test_a_fault_that_never_fires_or_names_no_resource_gives_no_verdict():
    operator("idle()")
    outcomes = "outcomes: {buggy: ns == '', fixed: ns != ''}"
    scenario(on_op(f"steps: [{{fault: {{resource: secrets, code: 500}}}}]\n{outcomes}"), "a")
    scenario(on_op(f"steps: [{{fault: {{resource: secrtes, code: 500}}}}]\n{outcomes}"), "b")
    never, unknown = observed(run())
    assert "the fault on secrets (code 500) never fired" in never
    assert "the server has no kind 'secrtes'; did you mean 'secret'?" in unknown


def test_doing_nothing_is_caught_although_it_fires_no_fault():
    operator("put('a'); idle()")
    text = """
        controller: {start: manual}
        steps: [{fault: {verb: create, code: 500}}, {start: op}]
        outcomes: {buggy: {get: configmap/a}, fixed: {get: configmap/a, absent: true, for: 0.2s}}
    """
    scenario(on_op(text))
    *_, control = run(command="prove", settle=0.2)
    assert control.category == "fixed by doing nothing"


@pytest.mark.parametrize("where", ["ours", "theirs"])
def test_a_hot_loop_is_counted_with_no_proxy_of_faults(where, warm):
    """On our cluster the audit log tells of the requests, and on the user's the guard's proxy does."""
    loop = """
        say("ready"); put("state")
        while True:
            call("PUT", CORE + "/configmaps/state", {"metadata": {"name": "state"}})
            time.sleep(%s)
        """
    operator({"1.0.0": loop % 0, "1.0.1": loop % 600})
    text = f"""
        steps:
          - wait: {{requests: {{verb: update, resource: configmaps}}}}
          - {{id: quiet, create: {config_map("by-a-step")}}}
        outcomes:
          buggy: {{requests: {{verb: update, resource: configmaps}}, since: quiet, that: size(items) > 5}}
          fixed:
            - {{requests: {{verb: update}}, since: quiet, absent: true, for: 1s}}
            - {{requests: {{verb: create}}, that: 'items.map(r, r.name) == ["state"]'}}
    """
    scenario(on_op(text, "{1.0.0: buggy, 1.0.1: fixed}"))
    assert observed(run(**({"kubeconfig": Path(warm["kubeconfig"])} if where == "theirs" else {}))) == [
        "buggy",
        "fixed",
    ]


def test_a_go_controller_speaks_protobuf_and_watches_through_the_proxy():
    """The subject is a second controller manager, which takes over from the cluster's."""
    write(
        "subjects/op.yaml",
        """
        kind: controller
        package: kubernetes-server
        executable: bin/kube-controller-manager
        command: [(( build.path )), --kubeconfig, (( kubeconfig )), --controllers=deployment, --leader-elect=false, --secure-port=0]
        ready: Caches are synced
        """,
    )
    text = """
        controller: {start: manual}
        steps:
          - {stop: kube-controller-manager, signal: KILL}
          - {id: busy, fault: {verb: create, resource: replicasets, code: 500, times: 2}}
          - start: op
          - create:
              apiVersion: apps/v1
              kind: Deployment
              metadata: {name: web}
              spec:
                selector: {matchLabels: {app: web}}
                template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: none.invalid/x}]}}
        outcomes:
          buggy: busy.fired > 2
          fixed:
            - get: replicasets
            - requests: {verb: create, resource: replicasets}
              that: items.all(r, r.name.startsWith("web-")) && items.map(r, r.code).slice(0, 3) == [500, 500, 201]
            - requests: {verb: watch, resource: deployments}
    """
    scenario(on_op(text, "{1.29.4: fixed}"))
    assert observed(run()) == ["fixed"]


@pytest.mark.unit
@pytest.mark.parametrize(
    ("method", "url", "body", "described"),
    [
        ("GET", "/api/v1/namespaces/n/pods/a/log", b"", "get pods/log a"),
        ("GET", "/api/v1/pods?watch=false", b"", "list pods"),
        ("GET", "/api/v1/pods?watch=True&fieldSelector=metadata.name%3Da", b"", "watch pods a"),
        ("GET", "/api/v1/watch/namespaces/n/pods/a", b"", "watch pods a"),
        ("DELETE", "/apis/apps/v1/namespaces/n/deployments", b"", "deletecollection deployments"),
        ("PUT", "/api/v1/namespaces/n/status", b"", "update namespaces/status n"),
        ("POST", "/api/v1/namespaces/n/pods", b'{"metadata": {"name": "a"}}', "create pods a"),
        ("POST", "/api/v1/namespaces/n/pods", b"k8s\0\x0a\x00\x12\x05\x0a\x03\x0a\x01a", "create pods a"),
        ("POST", "/api/v1/namespaces/n/pods", b"k8s\0\x0a\xff", "create pods"),
        ("POST", "/api/v1/namespaces/n/pods", b"[]", "create pods"),
        ("GET", "/apis", b"", "None"),
    ],
)
def test_a_request_is_described_as_rbac_would(method, url, body, described):
    assert str(ApiRequest.of(method, url, body)) == described


@pytest.mark.parametrize(
    ("step", "mistake", "message"),
    [
        ("{stop: op}", "", "op is stopped"),
        ("{id: f, fault: {verb: update, hold: true}}, {wait: f.fired > 0}", "", "op is waiting for a held request"),
        ("{stop: op}", ", like: {resource: configmap}", "resource is the plural, 'configmaps'"),
    ],
)
def test_a_hot_loop_is_not_fixed_by_silencing_it(step, mistake, message):
    operator("""
        say("ready"); put("state")
        while True:
            call("PUT", CORE + "/configmaps/state", {"metadata": {"name": "state"}})
        """)
    text = f"""
        timeout: 1s
        steps: [{{wait: {{requests: {{verb: update}}}}, timeout: 20s}}, {step}, {{sleep: 0.2}}, {{id: quiet, sleep: 0.1}}]
        outcomes:
          buggy: {{requests: {{verb: update}}, since: quiet, that: size(items) > 5}}
          fixed: {{any: [{{any: [{{requests: {{verb: update}}, since: quiet, absent: true, for: 0.3s{mistake}}}]}}]}}
    """
    scenario(on_op(text))
    (result,) = run()
    assert result.status == "inconclusive"
    assert message in f"{result.reason} {[miss.actual for miss in result.misses]}"
