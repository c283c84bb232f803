"""Each fault ends promptly, with a clear message and never with `fixed`, and leaves no process or temporary file."""

import os
import signal
import socket
import subprocess
from pathlib import Path

import psutil
import pytest

from kuberepro.backends import warm
from kuberepro.backends.control_plane import ControlPlane
from kuberepro.results import store
from support.commands import Running, eventually, kuberepro, run
from support.files import scenario, write

K8S = ("--k8s", "1.34", "--json")  # not the warm one

# Were nothing to go wrong, it would be fixed after ten minutes.
WAITING = """
    settle: 10m
    steps:
      - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
      - run: [setsid, --fork, sleep, 1h]
      - {run: [timeout, 1h, sh, -c, "sleep 777$((0+1)) & wait"], background: true}
    outcomes: {buggy: {get: configmap/b}, fixed: {get: configmap/a}}
"""
QUICK = "outcomes: {buggy: ns == '', fixed: ns != ''}"


def start_waiting():
    scenario(WAITING, "waiting")
    scenario(QUICK, "quick")
    running = Running("run", *K8S)
    running.wait_for("sleep 7771")
    eventually(lambda: list(Path("reports").glob("runs/*/results/quick*.json")))
    return running


def stored():
    (only,) = store.load([Path("reports")])
    return {result.scenario: result for result in only.results}


@pytest.mark.parametrize("component", ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"])
def test_a_component_killed_in_mid_case(component):
    running = start_waiting()
    running.wait_for(f"bin/{component} ").kill()
    assert running.finish().status == 3
    assert (stored()["waiting"].observed, stored()["quick"].observed) == (None, "fixed")
    assert f"{component} was killed by signal 9. The end of its log" in stored()["waiting"].reason


def test_kill_9_leaves_no_process_and_the_unfinished_case_is_inconclusive():
    running = start_waiting()
    assert len(running.others()) >= 6
    running.process.kill()
    running.finish()
    assert {name: result.status for name, result in stored().items()} == {"quick": "passed", "waiting": "inconclusive"}


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGTERM], [signal.SIGINT, signal.SIGHUP]])
def test_interrupted_in_a_case_and_again_in_the_clean_up(signals):
    running = start_waiting()
    for number in signals:
        running.process.send_signal(number)
    done = running.finish()
    assert (done.status, {case["scenario"]: case["reason"] for case in done.cases}) == (
        130,
        {"quick": "", "waiting": "interrupted"},
    )


@pytest.mark.parametrize("arguments", [("run", *K8S), ("exec", "--k8s", "1.34", "--", "sleep", "600")])
def test_interrupted_during_the_start(arguments):
    scenario(WAITING)
    running = Running(*arguments)
    running.wait_for("kube-apiserver")
    running.process.send_signal(signal.SIGINT)
    assert running.finish().status == 130


def test_kill_9_ends_the_command_of_exec_too():
    running = Running("exec", "--k8s", "1.34", "--", "sh", "-c", "sleep 777$((1+1))")
    running.wait_for("sleep 7772")
    running.process.kill()
    assert running.finish().status == -9


def test_a_component_that_cannot_start_is_reported_with_its_log():
    scenario(f"cluster: {{flags: [--no-such-flag]}}\n{QUICK}")
    done = Running("run", *K8S).finish()
    assert done.status == 3
    assert "kube-apiserver exited with status 1" in done.cases[0]["reason"]
    assert "unknown flag: --no-such-flag" in done.cases[0]["reason"]


def test_a_controller_that_dies_spoils_the_fix_it_made():
    write("subjects/mine.yaml", "kind: controller")
    write("controller", "#!/bin/sh\nkubectl create configmap done && sleep 0.5 && echo last words && exit 7")
    scenario("""
        subject: mine
        proof: {../../controller: fixed}
        settle: 1m
        requires: {tools: {kubectl: 1.34.3}}
        outcomes: {buggy: {get: configmap/no}, fixed: {get: configmap/done}}
    """)
    (case,) = Running("run", *K8S).finish().cases
    assert case["status"] == "inconclusive"
    assert "mine exited with status 7" in case["reason"] and "last words" in case["reason"]


def test_tools_that_hang_or_print_without_end():
    scenario(f"steps: [{{run: [sh, -c, 'sleep 600 & wait'], timeout: 1s}}]\n{QUICK}", "hangs")
    scenario(f"steps: [{{run: [sh, -c, 'yes | cat']}}]\n{QUICK}", "prints")
    hangs, prints = Running("run", *K8S).finish().cases
    assert "did not finish within 1 s" in hangs["reason"]
    assert "printed more than 16 MiB" in prints["reason"]


@pytest.mark.parametrize("version", ["1.17", "1.20", "1.22", "1.23", "1.34"])
def test_only_the_api_server_listens_and_on_loopback_with_authentication(version):
    assert kuberepro("cache", "prefetch", "kubectl-sort-by-natural", "--k8s", version).status == 0  # the proxy is dead
    running = Running(
        "exec", "--k8s", version, "--", "sh", "-c", "sleep 777$((1+2))", env={"HTTPS_PROXY": "http://127.0.0.1:9"}
    )
    sleeper = running.wait_for("sleep 7773")
    listeners = [
        (each.name(), link.laddr)
        for each in running.others()
        for link in each.net_connections("inet")
        if link.status == psutil.CONN_LISTEN
    ]
    assert [(name, address.ip) for name, address in listeners] == [("kube-apiserver", "127.0.0.1")]
    assert Path(running.wait_for("bin/etcd").cwd()).stat().st_mode & 0o077 == 0
    anonymous = [
        "kubectl",
        f"--server=https://127.0.0.1:{listeners[0][1].port}",
        "--insecure-skip-tls-verify",
        "--token=none",
        "get",
        "secrets",
    ]
    refused = subprocess.run(
        anonymous, env={"PATH": sleeper.environ()["PATH"], "HOME": "."}, capture_output=True, text=True
    )
    assert "logged in" in refused.stderr
    sleeper.kill()
    running.finish()


def test_a_port_that_is_taken_from_under_the_api_server(monkeypatch):
    with socket.socket() as thief:
        flags = ControlPlane._apiserver_flags

        def after_the_theft(plane, release):
            thief.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            thief.bind(("127.0.0.1", plane.port))
            thief.listen()
            return flags(plane, release)

        monkeypatch.setattr(ControlPlane, "_apiserver_flags", after_the_theft)
        scenario(QUICK)
        (result,) = run(k8s="1.34")
    assert (result.status, "address already in use" in result.reason) == ("inconclusive", True)


@pytest.fixture
def tiny_disk(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "none", folder], capture_output=True).returncode:
        pytest.skip("cannot mount a small file system here")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_under_the_cluster_the_results_or_the_cache(tiny_disk):
    scenario("steps: [{id: big, run: seq 100000}]\noutcomes: {buggy: big.exit == 1, fixed: big.exit == 0}")
    for arguments, env in (
        ((), {"TMPDIR": str(tiny_disk)}),
        ((), {"KUBEREPRO_CACHE": str(tiny_disk)}),
        (("--reports", tiny_disk), {}),
    ):
        done = kuberepro("run", *K8S, *arguments, env=env)
        assert (done.status, done.cases[0]["observed"]) == (3, None)
        assert "space left" in done.cases[0]["reason"].lower()
    assert not list(tiny_disk.glob("kuberepro-*")) + list(tiny_disk.rglob("*.partial"))


def test_the_users_kubeconfig_is_neither_read_nor_written():
    os.mkfifo("config")  # opening it would block for ever
    Path(".kube").mkdir()
    os.mkfifo(".kube/config")
    scenario(f"steps: [{{run: kubectl get namespaces}}]\n{QUICK}")
    assert (
        kuberepro("run", *K8S, env={"KUBECONFIG": str(Path("config").absolute()), "HOME": str(Path.cwd())}).status == 0
    )


def test_a_warm_cluster_that_was_killed_is_noticed_and_replaced():
    first = kuberepro("up", "--k8s", "1.33", "--json").json["clusters"][0]
    for slot in warm.slots("1.33.4"):
        os.kill(slot.daemon_pid(), signal.SIGKILL)
    eventually(lambda: not Path(first["kubeconfig"]).exists())
    scenario(QUICK)
    assert kuberepro("run", "--k8s", "1.33").status == 0
    assert "No warm cluster" in kuberepro("down", "--k8s", "1.33").stdout
