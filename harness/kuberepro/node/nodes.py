"""All the nodes of a cluster, with what they share: DNS, the registry and the admission webhook."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path

from kuberepro.base.errors import Outage
from kuberepro.base.processes import Argv
from kuberepro.base.scheduling import awaited
from kuberepro.base.waiting import until, wait_for
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from kuberepro.kube import loopback
from kuberepro.kube.api import Api, Object
from kuberepro.kube.certificates import Authority
from kuberepro.node import network
from kuberepro.node.admission import Admission
from kuberepro.node.containerd import CNI_PLUGINS, SECCOMP_LIBRARY
from kuberepro.node.namespaces import Program
from kuberepro.node.network import Network
from kuberepro.node.node import Node, fetch
from kuberepro.node.registry import Registry

_REGISTRY_PORT = 5000
_DNS_READY_PORT = 8181
_COREFILE = f""".:53 {{
    bind {network.DNS}
    errors
    ready 127.0.0.1:{_DNS_READY_PORT}
    kubernetes cluster.local in-addr.arpa ip6.arpa {{
        kubeconfig "%s" kuberepro
        pods insecure
    }}
}}
"""


def tools(store: Store) -> dict[str, Path]:
    """The programs from conda-forge that are the same for every version of Kubernetes, by name."""
    plugins = packages.newest(store, "cni-plugins").path / "lib" / "cni"
    found = {name: packages.helper(store, name, name) for name in ("runc", "coredns")}
    found[SECCOMP_LIBRARY] = packages.newest(store, "libseccomp").path / "lib" / SECCOMP_LIBRARY
    return found | {name: plugins / name for name in CNI_PLUGINS}


class Nodes:
    """They are prepared in the background, while the API server starts. They end with `stack`."""

    def __init__(self, stack: ExitStack, net: Network, store: Store, count: int, *, allows_privileged: bool) -> None:
        self.network = net
        self.all: list[Node] = []
        self.registry = Registry(store)
        self.admission = Admission(allows_privileged=allows_privileged, has_cgroups=net.cgroups.are_delegated)
        self._tools = tools(store)
        self._dns: Program | None = None
        self._listeners = self._serve(stack)
        threads = stack.enter_context(ThreadPoolExecutor(1))
        self._prepared = threads.submit(copy_context().run, self._prepare, count)

    def _serve(self, stack: ExitStack) -> tuple[loopback.Listener, loopback.Listener]:
        inside, folder = self.network.inside, self.network.folder
        for_nodes, for_server = inside.listen(network.BRIDGE, _REGISTRY_PORT), inside.listen("127.0.0.1", 0)
        return (
            stack.enter_context(loopback.serve(folder, self.registry.handle, tls=False, listener=for_nodes)),
            stack.enter_context(loopback.serve(folder, self.admission.handle, listener=for_server)),
        )

    def _prepare(self, count: int) -> None:
        for number in range(1, count + 1):
            self.all.append(node := Node(self.network, number))
            node.prepare(self._tools, self._listeners[0].url, self.check_alive)

    def faults(self) -> list[str]:
        programs = [self._dns, *(each for node in self.all for each in list(node.programs.values()))]
        return self.network.faults() + [fault for each in programs if each and (fault := each.fault())]

    def check_alive(self) -> None:
        if faults := self.faults():
            raise Outage(faults[0])

    def join(self, authority: Authority, port: int, admins_kubeconfig: Path) -> None:
        """Gives the nodes their credentials, and starts DNS. The API server must be ready."""
        awaited(self._prepared)
        for node in self.all:
            node.enrol(authority, f"https://{network.BRIDGE}:{port}")
        corefile = self.network.folder / "Corefile"
        corefile.write_text(_COREFILE % admins_kubeconfig)
        argv: Argv = [self._tools["coredns"], "-conf", corefile]
        self._dns = self.network.inside.start("CoreDNS", argv, self.network.folder / "coredns.log")

    def wait_for_program(self, name: str, check_alive: Callable[[], None]) -> None:
        for node in self.all:
            wait_for(f"{name} of {node.name}", partial(node.is_ready, name), check_alive, pause=0.03)

    def wait_until_registered(self, api: Api, check_alive: Callable[[], None]) -> None:
        for node in self.all:
            wait_for(f"{node.name} to register", partial(api.get, f"/api/v1/nodes/{node.name}"), check_alive)

    def wait_until_ready(self, api: Api, check_alive: Callable[[], None]) -> None:
        """Waits until a new pod would be scheduled, started, and given working Services and DNS."""
        self.admission.register(api, self._listeners[1], check_alive)
        self.wait_for_program("kubelet", check_alive)
        for node in self.all:
            # A kubelet before 1.26 reports its status once when it gets its range, and next ten seconds later. It is
            # not ready until it has made its CSINode.
            until(partial(api.get, f"/apis/storage.k8s.io/v1/csinodes/{node.name}"), 2)
        for node in self.all:
            if not api.call("GET", f"/api/v1/nodes/{node.name}")["spec"].get("podCIDR"):
                api.call("PATCH", f"/api/v1/nodes/{node.name}", {"spec": {"podCIDR": node.pod_range}})
        for node in self.all:
            wait_for(f"{node.name} to be ready", partial(_takes_pods, api, node.name), check_alive, pause=0.03)
        self.wait_for_program("kube-proxy", check_alive)
        wait_for("CoreDNS", self._has_dns, check_alive, pause=0.03)

    def _has_dns(self) -> bool:
        with suppress(Outage):
            return bool(fetch(self.network.inside, _DNS_READY_PORT, "/ready"))
        return False


def _takes_pods(api: Api, name: str) -> bool:
    node: Object = api.call("GET", f"/api/v1/nodes/{name}")
    is_ready = any((each["type"], each["status"]) == ("Ready", "True") for each in node["status"].get("conditions", []))
    return is_ready and not any(each["key"].endswith("/not-ready") for each in node["spec"].get("taints", []))
