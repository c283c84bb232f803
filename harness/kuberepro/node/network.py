"""The private network of a cluster with nodes. The control plane and CoreDNS run in it, beside its bridge."""

import os
import socket
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from kuberepro.base.errors import Outage
from kuberepro.base.processes import Group
from kuberepro.base.waiting import until, wait_for
from kuberepro.node import host, leftovers
from kuberepro.node.namespaces import INIT, UNSHARE, Namespaces, Program
from kuberepro.node.relay import Relay

BRIDGE = "10.250.0.1"
DNS = "10.96.0.10"
API_SERVICE = "10.96.0.1"
SERVICE_RANGE = "10.96.0.0/16"
POD_RANGE = "10.244.0.0/16"

# By the first two, systemd-run finds the user's systemd. Some builds of Python need the last.
_INHERITED = ("XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "LD_LIBRARY_PATH")
# The shell waits for its IDs, as it would lose its capabilities if it started a program without them.
_WHEN_MAPPED = 'until grep -q . /proc/self/gid_map; do sleep 0.005; done; exec "$@"'


def address_of(number: int) -> str:
    return f"10.250.0.{10 + number}"


def pod_range_of(number: int) -> str:
    return f"10.244.{number}.0/24"


def _ports_unlike_the_machines() -> str:
    """Source ports that the machine never hands out as free ones, if its own range leaves room."""
    low, high = map(int, Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split())
    first, last = max((11000, low - 1), (high + 1, 65535), key=lambda span: span[1] - span[0])
    return f"{first} {last}" if last - first > 1000 else f"{low} {high}"


class Network:
    """It and its nodes end with `stack`."""

    def __init__(self, stack: ExitStack) -> None:
        self.folder, self.cgroups = stack.enter_context(leftovers.workspace())
        self._stack = stack
        self._exposed: set[int] = set()
        self._node_starters: list[Program] = []
        group = stack.enter_context(Group(self.folder))
        stack.callback(self._wait_until_gone)
        self.inside = Namespaces(stack, "the cluster's network")
        argv = [*self.cgroups.command, "unshare", "--user", "sh", "-c", _WHEN_MAPPED, "sh", *UNSHARE, *INIT]
        self._env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {"PATH": host.SYSTEM_PATH}
        with self.inside.channel as channel:
            self._process = group.start(self.inside.name, argv, env=self._env, stdin=channel)
        self._map_ids()
        self._set_up()
        self.cgroups.prepare(self._process.pid)

    def _map_ids(self) -> None:
        ours, theirs = (Path(f"/proc/{pid}/ns/user") for pid in ("self", self._process.pid))
        wait_for("a user namespace", lambda: theirs.exists() and not theirs.samefile(ours), self._check_alive, pause=0)
        host.map_ids(self._process.pid)

    def _set_up(self) -> None:
        try:
            self.inside.write("/proc/sys/net/ipv4/ip_forward", "1")
        except Outage:
            until(lambda: self._process.exit is not None, 5)
            self._check_alive()  # its own words say more
            raise
        # Ports are chosen on the machine and used again here, so no connection here may take one as its source.
        self.inside.write("/proc/sys/net/ipv4/ip_local_port_range", _ports_unlike_the_machines())
        for interface in ("all", "default"):  # a node that was redirected would not send its answers back this way
            self.inside.write(f"/proc/sys/net/ipv4/conf/{interface}/send_redirects", "0")
        for command in (
            "link set lo up",
            "link add lan up type bridge",
            f"address add {BRIDGE}/24 dev lan",
            f"address add {DNS}/32 dev lo",
            # The API server reaches webhooks' Services through the first node. Packets that only pass here do not.
            "rule add iif lo lookup 100",
            f"route add {SERVICE_RANGE} via {address_of(1)} table 100",
        ):
            self.inside.run("ip", *command.split())

    def _check_alive(self) -> None:
        if faults := self.faults():
            raise Outage(faults[0])

    def _wait_until_gone(self) -> None:
        """Process 1 is the last in its namespaces to end, and `unshare` waits for it."""
        if hasattr(self, "_process"):
            self._process.wait(30)

    def faults(self) -> list[str]:
        return list(filter(None, (self._process.fault(), *(each.fault() for each in self._node_starters))))

    @property
    def command(self) -> list[str]:
        """What goes before a command of ours to run it in this network, with the machine's files."""
        nsenter = str(host.find("nsenter"))
        return [nsenter, f"--target={self._process.pid}", "--user", "--net", "--preserve-credentials"]

    def publish(self, listener: socket.socket) -> None:
        """Passes what a listener on the machine's loopback accepts to the same port on the loopback inside."""
        listener.listen(128)
        relay = Relay(listener, partial(self.inside.connect, "127.0.0.1", listener.getsockname()[1]))
        self._stack.callback(relay.close)

    def expose(self, port: int) -> None:
        """Lets the control plane, but no pod, reach a port on the machine's loopback."""
        if port not in self._exposed:
            self._exposed.add(port)
            relay = Relay(self.inside.listen("127.0.0.1", port), partial(socket.create_connection, ("127.0.0.1", port)))
            self._stack.callback(relay.close)

    def add_node(self, name: str, number: int) -> Namespaces:
        """Makes a node's namespaces, with an interface on the bridge."""
        node = Namespaces(self._stack, name)
        with node.channel as channel:
            log = self.folder / f"{name}.log"
            starter = self.inside.start(name, [*UNSHARE, *INIT], log, self._env, stdin=channel.fileno())
        self._node_starters.append(starter)
        node.write("/proc/sys/net/ipv4/ip_forward", "1")  # its answer also shows that the namespaces are there
        self.cgroups.enter(node)
        for where, command in (
            (self.inside, f"link add {name} up master lan type veth peer name eth0 netns {starter.pid}"),
            (self.inside, f"route add {pod_range_of(number)} via {address_of(number)}"),
            (node, "link set lo up"),
            (node, f"address add {address_of(number)}/24 dev eth0"),
            (node, "link set eth0 up"),
            (node, f"route add default via {BRIDGE}"),
        ):
            where.run("ip", *command.split())
        node.run("hostname", name)
        return node
