"""One node: its kubelet and kube-proxy, on its own containerd."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from kuberepro.base import versions
from kuberepro.base.errors import Outage
from kuberepro.kube import kubeconfig
from kuberepro.kube.certificates import Authority
from kuberepro.node import containerd, host, network
from kuberepro.node.containerd import Containerd
from kuberepro.node.filesystem import PROGRAMS, RootFolder
from kuberepro.node.namespaces import Namespaces, Program
from kuberepro.node.network import Network

_SETTINGS = "/etc/kubernetes"
_KUBELET_HEALTH_PORT = 10248
_PROXY_METRICS_PORT = 10249
_PROXY_FLAGS = {
    "kubeconfig": f"{_SETTINGS}/kube-proxy.conf",
    "cluster-cidr": network.POD_RANGE,
    "oom-score-adj": "0",
    # With other values it would change settings of the whole machine.
    "conntrack-max-per-core": "0",
    "conntrack-tcp-timeout-established": "0",
    "conntrack-tcp-timeout-close-wait": "0",
}


def fetch(namespaces: Namespaces, port: int, path: str) -> str:
    """The answer of a plain HTTP server on the namespaces' loopback. Raises Outage unless it is 200."""
    connection = HTTPConnection("127.0.0.1", port)
    try:
        connection.sock = namespaces.connect("127.0.0.1", port)
        connection.sock.settimeout(10)
        connection.request("GET", path)
        response = connection.getresponse()
        if response.status != 200:
            raise Outage(f"GET {path} in {namespaces.name} got HTTP {response.status}")
        return response.read().decode(errors="replace")
    except (OSError, HTTPException) as error:
        raise Outage(f"GET {path} in {namespaces.name} got no answer: {error}") from error
    finally:
        connection.close()


class Node:
    def __init__(self, net: Network, number: int) -> None:
        self.name = f"node-{number}"
        self.pod_range = network.pod_range_of(number)
        self.programs: dict[str, Program] = {}  # those that should be running
        self._address = network.address_of(number)
        self._folder = net.folder
        self._has_cgroups = net.cgroups.are_delegated
        self._inside = net.add_node(self.name, number)
        self._root = RootFolder(self._inside, net.folder / self.name)
        self.runtime = Containerd(self._inside, self._root)

    def prepare(self, tools: Mapping[str, Path], registry: str, check_alive: Callable[[], None]) -> None:
        """Does all that needs no API server. `tools` are runc and the CNI plugins, by name."""
        self._root.move_in(has_cgroups=self._has_cgroups)
        for name, program in tools.items():
            self._root.add_program(program, name)
        # Debian's names for these lead through /etc, and may end at the legacy ones, which need the machine's root.
        for name in (f"{tool}{part}" for tool in ("iptables", "ip6tables") for part in ("", "-save", "-restore")):
            self._root.path(f"{PROGRAMS}/{name}").symlink_to(str(host.find("xtables-nft-multi")))
        self._inside.ask("set-path", path=f"{PROGRAMS}:{host.SYSTEM_PATH}")
        log = self._log_file("containerd")
        self.programs["containerd"] = self.runtime.start(log, registry, self.pod_range, has_cgroups=self._has_cgroups)
        self.runtime.wait_until_ready(check_alive)

    def enrol(self, authority: Authority, server: str) -> None:
        """Gives the kubelet and kube-proxy the identities that the server's built-in rules know."""
        kubelet = authority.issue(f"system:node:{self.name}", "system:nodes", hosts=[self._address, self.name])
        kubelet.save(self._root.path(f"{_SETTINGS}/kubelet"))
        self._root.path(f"{_SETTINGS}/ca.crt").write_text(authority.certificate)
        for name, identity in (("kubelet", kubelet), ("kube-proxy", authority.issue("system:kube-proxy"))):
            access = kubeconfig.access_to(server, authority.certificate, kubeconfig.user_of(identity))
            kubeconfig.write(self._root.path(f"{_SETTINGS}/{name}.conf"), access)

    def start(self, name: str, program: Path, version: str, flags: Mapping[str, str]) -> None:
        """Starts the kubelet or kube-proxy, and does not wait for it. `flags` win over ours."""
        defaults = self._kubelet_flags(version) if name == "kubelet" else _PROXY_FLAGS
        argv = [self._root.add_program(program, name), *(f"--{k}={v}" for k, v in {**defaults, **flags}.items())]
        self.programs[name] = self._inside.start(f"{name} of {self.name}", argv, self._log_file(name))

    def stop(self, name: str, signal: int, grace: float) -> None:
        self.programs.pop(name).stop(signal, grace)

    def log(self, name: str) -> str:
        return self._log_file(name).read_text("utf-8", "replace")

    def forget_log(self, name: str) -> None:
        self._log_file(name).write_bytes(b"")

    def is_ready(self, name: str) -> bool:
        """Whether the kubelet answers, or kube-proxy has written its rules since it started."""
        with suppress(Outage):
            if name == "kubelet":
                return bool(fetch(self._inside, _KUBELET_HEALTH_PORT, "/healthz"))
            syncs = (line for line in self.proxy_metrics().splitlines() if "rules_duration_seconds_count" in line)
            return any(float(line.rpartition(" ")[2]) > 0 for line in syncs)
        return False

    def proxy_metrics(self) -> str:
        return fetch(self._inside, _PROXY_METRICS_PORT, "/metrics")

    def _log_file(self, name: str) -> Path:
        return self._folder / f"{self.name}-{name}.log"

    def _kubelet_flags(self, version: str) -> dict[str, str]:
        settings = {
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            "authentication": {"x509": {"clientCAFile": f"{_SETTINGS}/ca.crt"}},
            "tlsCertFile": f"{_SETTINGS}/kubelet.crt",
            "tlsPrivateKeyFile": f"{_SETTINGS}/kubelet.key",
            "clusterDNS": [network.DNS],
            "clusterDomain": "cluster.local",
            "cgroupDriver": "cgroupfs",
            "volumePluginDir": "/var/lib/kubelet/flex",  # the default is under /usr
            # The machine's swap, disk and limits are not the node's business.
            "failSwapOn": False,
            "imageGCHighThresholdPercent": 100,
            "evictionHard": {"nodefs.available": "0%"},
            "oomScoreAdj": 0,
            "maxOpenFiles": 1024,
        }
        if not self._has_cgroups:
            settings |= {"cgroupsPerQOS": False, "enforceNodeAllocatable": []}
        if versions.within(version, ">=1.22"):
            settings["featureGates"] = {"KubeletInUserNamespace": True}
        self._root.path(f"{_SETTINGS}/kubelet.json").write_text(json.dumps(settings))
        flags = {"config": f"{_SETTINGS}/kubelet.json", "kubeconfig": f"{_SETTINGS}/kubelet.conf"}
        flags |= {"node-ip": self._address, "container-runtime-endpoint": f"unix://{containerd.SOCKET}"}
        return flags | ({"container-runtime": "remote"} if versions.within(version, "<1.24") else {})
