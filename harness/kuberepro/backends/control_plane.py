"""etcd, kube-apiserver, kube-controller-manager and kube-scheduler as plain processes."""

import json
import math
import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from kuberepro.backends import service_router
from kuberepro.backends.cluster import STOP_GRACE_SECONDS, ClusterSpec
from kuberepro.backends.local_releases import Release
from kuberepro.backends.readiness import server_version, wait_for_api_server, wait_for_controllers
from kuberepro.base import versions
from kuberepro.base.errors import Outage, Skip
from kuberepro.base.processes import Group, Process
from kuberepro.base.waiting import until, wait_for
from kuberepro.base.watchdog import scratch
from kuberepro.kube import audit, kubeconfig
from kuberepro.kube.api import Api
from kuberepro.kube.capabilities import Capability
from kuberepro.kube.certificates import Authority
from kuberepro.kube.components import PROGRAMS
from kuberepro.node.network import API_SERVICE, BRIDGE, SERVICE_RANGE, Network

_ETCD_CLIENTS, _ETCD_PEERS = "unix://etcd.sock:0", "unix://peer.sock:0"  # relative, as socket paths must be short
# Collecting garbage less often, and keeping no heap profile, saves a fifth of the API server's processor time.
_GO_ENV = {"GOGC": "400", "GODEBUG": "memprofilerate=0"}
_ETCD_ENV = {
    "ETCD_UNSUPPORTED_ARCH": "arm64",  # etcd 3.4 asks for this on Arm, and ignores it elsewhere
    "GOMAXPROCS": "1",  # its work is serial, and further threads only spin
}
_AUDIT_FLAGS = {
    "audit-policy-file": "audit-policy.json",
    "audit-log-path": "audit.log",
    "audit-log-mode": "blocking-strict",  # a request that cannot be logged is not served
    "audit-log-maxsize": "1000000",  # megabytes, so that the file is never rotated
}
_NAMES_FOR_PODS = (
    BRIDGE,
    API_SERVICE,
    *(f"kubernetes{rest}" for rest in ("", ".default", ".default.svc", ".default.svc.cluster.local")),
)
_FLAGS_FOR_NODES = {
    "bind-address": "0.0.0.0",  # of its private network
    "advertise-address": BRIDGE,
    "endpoint-reconciler-type": "lease",
    "enable-admission-plugins": "NodeRestriction",
    "kubelet-client-certificate": "admin.crt",
    "kubelet-client-key": "admin.key",
    "kubelet-certificate-authority": "ca.crt",
    "kubelet-preferred-address-types": "InternalIP",
}
_LISTENER_FLAGS = {
    "address",
    "bind-address",
    "etcd-servers",
    "insecure-bind-address",
    "insecure-port",
    "port",
    "secure-port",
}


class ControlPlane:
    """Everything that it starts ends with `stack`. With a `network`, it runs there, where nodes and pods reach it."""

    def __init__(self, stack: ExitStack, etcd: Path, spec: ClusterSpec, network: Network | None = None) -> None:
        self.version = ""  # as the running server reports it
        self._spec = spec
        self._stack = stack
        self._network = network
        self.folder = stack.enter_context(scratch())
        self._group = stack.enter_context(Group(self.folder))
        self.processes: dict[str, Process] = {}
        self._releases: dict[str, Release] = {}  # from which each component last ran
        self._metrics_ports: dict[str, int] = {}
        self._router = service_router.start(stack, self.folder) if spec.routes_services else None
        if self._router and network:
            network.expose(int(self._router.rpartition(":")[2]))
        self._start("etcd", etcd, self._etcd_flags())
        threading.Thread(target=self._end_with_etcd, daemon=True).start()

        self.port = self._reserve_port()

        self.authority = authority = Authority()
        authority.save(self.folder / "ca")
        authority.issue("kube-apiserver", hosts=_NAMES_FOR_PODS if network else ()).save(self.folder / "server")
        authority.issue("service-accounts").save(self.folder / "accounts")
        admin = authority.issue_admin(audit.ADMIN)
        admin.save(self.folder / "admin")
        user = kubeconfig.user_of(admin)
        self.access = kubeconfig.access_to(f"https://127.0.0.1:{self.port}", authority.certificate, user)
        self.audit = None
        if not any(flag.startswith("audit-") for flag in spec.flags_of("kube-apiserver")):  # else it is the scenario's
            self.audit = audit.Audit(self.folder / "audit.log", authority)
            self.audit.log.touch()
            (self.folder / "audit-policy.json").write_text(json.dumps(audit.POLICY))
        kubeconfig.write(self.folder / "kubeconfig", self.access)
        self.api = Api(kubeconfig.direct(self.access, self.folder))
        stack.callback(self.api.close)

    def _reserve_port(self) -> int:
        """A port on loopback. Bound but not listening, it is given to nobody else, and our server can take it."""
        reservation = self._stack.enter_context(socket.socket())
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        if self._network:
            self._network.publish(reservation)
        return int(reservation.getsockname()[1])

    def faults(self) -> list[str]:
        return [fault for process in list(self.processes.values()) if (fault := process.fault())]

    def check_alive(self) -> None:
        if faults := self.faults():
            raise Outage(faults[0])

    def restart_controllers(self) -> None:
        """Starts a new controller manager. It does not wait until that is ready."""
        self.check_alive()
        self.stop("kube-controller-manager", signal.SIGKILL)
        self.start("kube-controller-manager")

    def stop(self, name: str, signal_number: int) -> None:
        self.processes.pop(name).stop(signal_number, STOP_GRACE_SECONDS)
        if name == "kube-apiserver":
            self.api.close()

    def start(self, name: str, release: Release | None = None) -> None:
        """Starts a component of Kubernetes: from a release, or as it last ran."""
        release = self._releases[name] = release or self._releases[name]
        numbers = versions.parse(release.version)
        flags = self._apiserver_flags(numbers) if name == "kube-apiserver" else self._controller_flags(name, numbers)
        self._start(name, release.programs[name], flags)

    def metrics(self, name: str) -> str:
        api = Api(replace(self.api.endpoint, server=f"https://127.0.0.1:{self._metrics_ports[name]}"))
        with closing(api):
            return api.text("/metrics")

    def _end_with_etcd(self) -> None:
        """Without etcd the API server answers nothing, and requests in flight would wait out their timeouts."""
        until(lambda: self.processes["etcd"].exit is not None, math.inf, wake=self._group.wake, pause=1)
        if server := self.processes.get("kube-apiserver"):
            server.kill()

    def log(self, name: str) -> str:
        """All that it has logged, also before it was restarted."""
        return self._log_file(name).read_text("utf-8", "replace")

    def _log_file(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def run(self, release: Release, when_serving: Callable[[], None] = lambda: None) -> None:
        """Starts Kubernetes, in place of any that is running. `when_serving` is called once the API server answers."""
        for name in reversed(PROGRAMS):
            if name in self.processes:
                self.stop(name, signal.SIGKILL)
            self._log_file(name).write_bytes(b"")  # the old version's lines must not count for the new one
        # The API server would back off for a second if etcd were not there yet.
        wait_for("etcd", (self.folder / "etcd.sock:0").exists, self.check_alive, pause=0.005)
        self.start("kube-apiserver", release)
        wait_for_api_server(self.api, self.check_alive)
        self.start("kube-controller-manager", release)
        self.start("kube-scheduler", release)
        when_serving()
        wait_for_controllers(self.api, release.version, self.check_alive, probe=not self._spec.custom_controllers)
        self.version = server_version(self.api)

    def _start(self, name: str, program: Path, defaults: dict[str, str]) -> None:
        wanted = self._spec.flags_of(name) if name in PROGRAMS else {}
        if unsafe := _LISTENER_FLAGS & set(wanted):
            raise Skip(f"--{min(unsafe)} cannot be set: what we start listens on loopback only, with authentication")
        argv = [str(program), *(f"--{flag}={value}" for flag, value in (defaults | wanted).items())]
        argv = [*self._network.command, *argv] if self._network else argv
        env = {"PATH": os.defpath, "HOME": str(self.folder), "TMPDIR": str(self.folder), **_GO_ENV}
        if name == "etcd":
            env |= _ETCD_ENV
        elif name == "kube-apiserver" and self._router:
            env |= {"HTTPS_PROXY": self._router, "NO_PROXY": "10.0.0.0/8"}  # nodes and pods are reached directly
        self.processes[name] = self._group.start(name, argv, env=env, cwd=self.folder, log=self._log_file(name))

    @staticmethod
    def _etcd_flags() -> dict[str, str]:
        return {
            "data-dir": "etcd",
            "listen-client-urls": _ETCD_CLIENTS,
            "advertise-client-urls": _ETCD_CLIENTS,
            "listen-peer-urls": _ETCD_PEERS,
            "initial-advertise-peer-urls": _ETCD_PEERS,
            "initial-cluster": f"default={_ETCD_PEERS}",
            "unsafe-no-fsync": "true",
            "heartbeat-interval": "40",
            "election-timeout": "200",
        }

    def _controller_flags(self, name: str, release: versions.Version) -> dict[str, str]:
        """The flags of the controller manager or the scheduler."""
        flags = {"kubeconfig": "kubeconfig", "leader-elect": "false", "secure-port": "0"}
        flags |= {"kube-api-qps": "500", "kube-api-burst": "1000"}
        # Their insecure ports are on every interface. The scheduler has one up to 1.22, and the flag is gone in 1.24.
        if release < (1, 23):
            flags["port"] = "0"
        if name == "kube-controller-manager":
            flags |= {"service-account-private-key-file": "accounts.key", "root-ca-file": "ca.crt"}
            flags["flex-volume-plugin-dir"] = "flex"  # the default is under /usr, where it would make a folder
        if Capability.COMPONENT_METRICS in self._spec.needs:
            port = self._metrics_ports[name] = self._metrics_ports.get(name) or self._reserve_port()
            flags |= {"bind-address": "127.0.0.1", "secure-port": str(port)}
            flags |= {"tls-cert-file": "server.crt", "tls-private-key-file": "server.key", "client-ca-file": "ca.crt"}
            flags |= {"authentication-kubeconfig": "kubeconfig", "authorization-kubeconfig": "kubeconfig"}
            flags["authentication-skip-lookup"] = "true"
        return flags

    def _apiserver_flags(self, release: versions.Version) -> dict[str, str]:
        return {
            "etcd-servers": _ETCD_CLIENTS,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",  # it refuses a loopback address
            "secure-port": str(self.port),
            "tls-cert-file": "server.crt",
            "tls-private-key-file": "server.key",
            "client-ca-file": "ca.crt",
            "service-account-key-file": "accounts.key",
            "service-account-signing-key-file": "accounts.key",
            "service-account-issuer": "https://kubernetes.default.svc",
            "authorization-mode": "Node,RBAC",
            "service-cluster-ip-range": SERVICE_RANGE,
            "allow-privileged": "true",
            **(_FLAGS_FOR_NODES if self._network else {}),
            **(_AUDIT_FLAGS if self.audit else {}),
            **({"insecure-port": "0"} if release < (1, 20) else {}),
        }
