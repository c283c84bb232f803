"""The machine is as it was after a node, however the run ends."""

import socket
from pathlib import Path

import psutil
import pytest

from kuberepro.node import cgroups
from support.commands import K8S, Running, eventually, kuberepro
from support.pods import pod

pytestmark = pytest.mark.node

SETTINGS = ("vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops", "net/ipv4/ip_forward")


def machine():
    settings = [Path("/proc/sys", name).read_text() for name in SETTINGS]
    return settings, Path("/proc/net/route").read_text(), Path("/proc/self/mounts").read_text(), socket.gethostname()


def test_nothing_is_left_after_kill_9_and_a_pod_reaches_nothing_of_the_machines(private_cache):
    before = machine()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        tries = "; ".join(f"nc -w 1 {host} {port}" for host in ("127.0.0.1", "10.250.0.1"))
        volumes = [{"name": "v", "hostPath": {"path": str(Path.cwd() / "out"), "type": "DirectoryOrCreate"}}]
        mounts = {"volumeMounts": [{"name": "v", "mountPath": "/v"}]}
        manifest = pod("p", f"{tries}; touch /v/file; exec sleep 4242", mounts, hostNetwork=True, volumes=volumes)
        script = 'echo "$0" | kubectl create -f - && sleep 600'
        running = Running("exec", "--pods", "--k8s", K8S, "--", "sh", "-c", script, manifest)

        def descendants():
            assert running.process.poll() is None, running.process.communicate()
            found = psutil.Process(running.process.pid).children(recursive=True)
            return found if any(command_of(each) == ["sleep", "4242"] for each in found) else None

        started = eventually(descendants, 600)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    (folder,) = (private_cache / "nodes").iterdir()
    assert machine() == before and not Path("out").exists()

    running.process.kill()
    running.finish()
    eventually(lambda: not folder.exists() and not any(map(command_of, started)), 60)
    assert not list(cgroups.ROOT.glob(f"**/{folder.name}"))


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_up_keeps_a_node_for_exec_until_down(private_cache, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/downloads").symlink_to(private_cache / "downloads")
    env = {"KUBEREPRO_CACHE": str(tmp_path / "cache")}
    try:
        assert kuberepro("up", "--pods", "--k8s", K8S, env=env).status == 0
        kuberepro("exec", "--pods", "--", "kubectl", "create", "-f", "-", stdin=pod("p"), env=env)
        assert kuberepro("exec", "--", "kubectl", "wait", "--for=condition=Ready", "pod/p", env=env).status == 0
    finally:
        kuberepro("down", env=env)
    assert list((tmp_path / "cache/nodes").iterdir()) == []
