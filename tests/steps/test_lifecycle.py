"""Stopping, starting and upgrading the subject and the control plane."""

import re
import textwrap
from pathlib import Path

import psutil

from support.commands import K8S, eventually, kuberepro, run
from support.files import crd, scenario, write
from support.operators import config_map, observed, on_op, operator, program, rbac

HOLDS = "outcomes: {buggy: ns == '', fixed: ns != ''}"


def test_several_processes_stop_and_start_by_name_and_each_is_recorded():
    for name in ("first", "second"):
        program(
            f"build/{name}",
            f"""
            import signal
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(say("{name} leaves") or 7))
            serve(sys.argv[1], lambda _: 'starts_total{{of="{name}"}} 1\\n')
            say("{name} has", *sys.argv[2:], os.environ["WORD"]); idle()
            """,
        )
    process = "{command: [(( build.path )), (( metrics.port ))], ready: ready}"
    write("subjects/op.yaml", f"kind: controller\nprocesses: {{first: {process}, second: {process}}}")
    text = """
        controller: {args: [--added], env: {WORD: (( build.version ))}}
        steps:
          - {id: down, stop: second}
          - {id: up, start: op}
          - {id: again, restart: first, signal: KILL}
        outcomes:
          buggy: down.exit != 7
          fixed:
            - {log: op, that: 'self.contains("second has --added 0.0.0") && !self.contains("first leaves")'}
            - {log: op, since: again, that: 'self.contains("first has") && !self.contains("second has")'}
            - {log: second, since: down, that: self.startsWith("second leaves")}
            - {metrics: second, that: 'items == [{"name": "starts_total", "labels": {"of": "second"}, "value": 1.0}]'}
    """
    scenario(on_op(text, "{../../build: fixed}"))
    (result,) = run()
    assert observed([result]) == ["fixed"], result.misses
    assert len({result.digests["first"], result.digests["second"]}) == 2


def test_an_upgrade_changes_the_executable_its_crds_and_its_rights():
    code = 'say("%s got", put("by-%s"), call("GET", CORE + "/configmaps")[0]); idle()'
    keys = """
        crds: (( "crds/" + build.version ))
        manifests: (( "rbac-" + build.version + ".yaml" ))
        service_account: op
    """
    operator({"1.0.0": code % ("old", "old"), "2.0.0": code % ("new", "new")}, keys)
    write("subjects/crds/1.0.0/a.yaml", crd("Early"))
    write("subjects/crds/2.0.0/a.yaml", crd("Late"))
    old = rbac("subjects/rbac-1.0.0.yaml", "create, list")
    old.write_text(f"{old.read_text()}---\n{config_map('retired')}")
    rbac("subjects/rbac-2.0.0.yaml", "create")
    text = """
        controller: {start: 1.0.0}
        steps:
          - wait: [{get: crd/earlys.example.com}, {get: crd/lates.example.com, absent: true}, {get: configmap/retired}]
          - {restart: op, build: tested}
        outcomes:
          buggy: ns == ''
          fixed:
            - {log: op, that: self.contains("old got 201 200") && self.contains("new got 201 403")}
            - get: crd/lates.example.com
            - {get: configmap/retired, absent: true}
    """
    scenario(on_op(text, "{2.0.0: fixed}"))
    (result,) = run()
    assert observed([result]) == ["fixed"], result.misses
    assert result.digests["op"] != result.digests["op 1.0.0"]


def test_only_a_stop_that_was_asked_for_is_no_crash_and_the_tested_build_must_run():
    operator("""
        import signal
        how = os.environ.get("HOW")
        if how == "shutdown":
            signal.signal(signal.SIGTERM, lambda *_: sys.exit("panic: on the way down"))
        if how == "second start" and put("started") == 409:
            sys.exit("cannot read my own state")
        idle()
    """)
    scenario(on_op(f"controller: {{env: {{HOW: shutdown}}}}\nsteps: [{{restart: op}}]\n{HOLDS}"), "a")
    again = "controller: {env: {HOW: second start}}\nsteps: [{restart: op, may_fail: true}]\n"
    scenario(on_op(again + HOLDS), "b")
    scenario(on_op(again + "outcomes: {buggy: {log: op, that: self.contains('own state')}, fixed: ns == ''}"), "c")
    scenario(on_op(f"controller: {{start: manual}}\nsteps: [{{start: op, when: 'false'}}]\n{HOLDS}"), "d")
    shutdown, second_start, shown, unstarted = observed(run())
    assert "op crashed: it printed 'panic: on the way down'" in shutdown
    assert re.search(r"op(-1\.0\.0)? exited with status 1", second_start)  # the tracer may be the first to see it
    assert shown == "buggy"
    assert "the build 1.0.0 was never started" in unstarted


def test_the_control_plane_stops_and_starts_and_has_metrics():
    scenario(f"""
        steps:
          - create: {config_map("before")}
          - stop: kube-controller-manager
          - create: {{apiVersion: v1, kind: Namespace, metadata: {{name: other}}}}
          - wait: {{get: serviceaccounts, namespace: other, absent: true, for: 0.5s}}
          - {{stop: kube-apiserver, signal: KILL}}
          - {{id: down, request: /version, until: code == 0}}
          - start: kube-apiserver
          - start: kube-controller-manager
        outcomes:
          buggy:
            - get: configmap/before
            - {{get: serviceaccount/default, namespace: other}}
            - {{metrics: kube-apiserver, that: 'items.exists(m, m.name == "workqueue_adds_total" && m.value > 0)'}}
            - {{metrics: kube-controller-manager, like: {{name: workqueue_adds_total, labels: {{name: serviceaccount}}}}}}
            - {{metrics: kube-scheduler, like: {{name: scheduler_pending_pods}}}}
          fixed: ns == ''
    """)
    (result,) = run()
    assert observed([result]) == ["buggy"], result.misses


def test_a_failure_shows_the_subjects_log_and_keeps_it_running_until_down(tmp_path, private_cache):
    operator('say("my last words", put("a")); idle()', "manifests: rbac.yaml\nservice_account: op")
    rbac("subjects/rbac.yaml", "get")
    scenario(on_op("outcomes: {buggy: ns != '', fixed: ns == ''}"))
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/downloads").symlink_to(private_cache / "downloads")
    env = {"KUBEREPRO_CACHE": str(tmp_path / "cache")}
    try:
        done = kuberepro("run", "--k8s", K8S, "--keep-on-failure", env=env)
        assert "op log:\n      my last words 403" in done.stdout
        assert "refused requests:\n      create configmaps: 403" in done.stdout
        subject = psutil.Process(int(done.stdout.partition("as process ")[2].partition(".")[0]))
        assert subject.status() == psutil.STATUS_SLEEPING
        assert Path(subject.environ()["KUBECONFIG"]).is_file()
    finally:
        kuberepro("down", env=env)
    eventually(lambda: not subject.is_running() or subject.status() == psutil.STATUS_ZOMBIE, 10)


def test_a_child_in_a_session_of_its_own_does_not_work_on_after_an_upgrade():
    old = """
        if os.fork():
            signal.pause()
        os.setsid()
        for name in added():
            if name == "order":
                put("parcel")
        """
    operator({"0.9.0": "import signal\n" + textwrap.dedent(old), "1.0.0": "idle()"})
    text = f"""
        controller: {{start: 0.9.0}}
        steps: [{{restart: op, build: tested}}, {{create: {config_map("order")}}}]
        outcomes: {{buggy: {{get: configmap/parcel, absent: true, for: 1s}}, fixed: {{get: configmap/parcel}}}}
    """
    scenario(on_op(text))
    assert observed(run()) == ["buggy"]


def test_a_controllers_listeners_stay_on_loopback_also_behind_a_wrapper():
    operator(
        """
        import socket
        kept = [socket.create_server(("", 0)), socket.create_server(("::", 0), family=socket.AF_INET6, dualstack_ipv6=True)]
        client = socket.socket(type=socket.SOCK_DGRAM)
        client.bind(("", 0))
        for each in kept:
            socket.create_connection(("127.0.0.1", each.getsockname()[1]))
        say("bound", *(each.getsockname()[0] for each in (*kept, client)))
        idle()
        """,
        """command: [sh, -c, '"$0"; true', (( build.path ))]""",
    )
    text = """
        outcomes:
          buggy: {log: op, that: self.contains("bound 0.0.0.0")}
          fixed: {log: op, that: 'self.contains("bound 127.0.0.1 ::ffff:127.0.0.1 0.0.0.0")'}
    """
    scenario(on_op(text))
    assert observed(run()) == ["fixed"]
