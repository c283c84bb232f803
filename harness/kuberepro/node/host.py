"""What this machine has for running a node, and the one command that gives it what is missing."""

import getpass
import os
import re
import shutil
from functools import cache
from pathlib import Path

from kuberepro.base import processes, versions
from kuberepro.downloads import packages
from kuberepro.node import cgroups
from kuberepro.node.namespaces import UNSHARE

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"  # a node sees no other folder of programs

# The package that has each program, for apt-get and for dnf.
_PACKAGES = {
    "containerd": ("containerd", "containerd"),
    "ctr": ("containerd", "containerd"),
    "xtables-nft-multi": ("iptables", "iptables-nft"),
    "conntrack": ("conntrack", "conntrack-tools"),
    "ip": ("iproute2", "iproute"),
    "busybox": ("busybox-static", "busybox"),
    "newuidmap": ("uidmap", "shadow-utils"),
    "unshare": ("util-linux", "util-linux"),
    "nsenter": ("util-linux", "util-linux"),
}
_UBUNTUS_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_SUBORDINATE_IDS = 65536
_MOST_IDS = 2**31  # with all of them, the kubelet and runc would not notice that they are in a user namespace


def is_root() -> bool:
    return os.geteuid() == 0


def find(program: str) -> Path | None:
    found = shutil.which(program, path=SYSTEM_PATH)
    return Path(found) if found else None


def _has(program: str) -> bool:
    found = find(program)
    if found and program == "busybox":
        with found.open("rb") as file:
            return not re.search(rb"/ld-(linux|musl)", file.read(4096))  # it goes into an image, so it must be static
    return bool(found) or (program == "newuidmap" and is_root())


@cache
def lacks() -> str | None:
    """Why no node can run here, with the command that would change that."""
    if not packages.pinned("kubernetes-node"):
        return f"x86-64 Linux, as conda-forge has no kubelet or CNI plugins for {packages.PLATFORM}"
    uses_dnf = bool(find("dnf")) and not find("apt-get")
    if missing := dict.fromkeys(names[uses_dnf] for program, names in _PACKAGES.items() if not _has(program)):
        return f"some packages: run `sudo {'dnf' if uses_dnf else 'apt-get'} install {' '.join(missing)}`"
    if not is_root() and not (subordinate_ids("subuid") and subordinate_ids("subgid")):
        ids = "2000000000-2000065535"  # above those that useradd hands out
        return f"subordinate IDs: run `sudo usermod --add-subuids {ids} --add-subgids {ids} {getpass.getuser()}`"
    if _succeeds([*UNSHARE, "--map-root-user", "ip", "link", "add", "probe", "type", "bridge"]):
        return None
    if _UBUNTUS_RESTRICTION.exists() and _UBUNTUS_RESTRICTION.read_text().strip() == "1":
        return "user namespaces: run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`"
    return "user and network namespaces, which this machine or container does not allow"


def _succeeds(argv: list[str]) -> bool:
    return processes.try_to_run(argv, 60, env={"PATH": SYSTEM_PATH}) is not None


def subordinate_ids(file_name: str) -> int | None:
    """The first of the user's range in /etc/subuid or /etc/subgid, if there is one that is large enough."""
    file = Path("/etc", file_name)
    for line in file.read_text().splitlines() if file.exists() else ():
        match = re.fullmatch(r"([^:]+):(\d+):(\d+)", line.strip())
        if match and match[1] in (getpass.getuser(), str(os.geteuid())) and int(match[3]) >= _SUBORDINATE_IDS:
            return int(match[2])
    return None


def map_ids(pid: int) -> None:
    """Makes us root in the process's user namespace, and gives it the IDs that images use."""
    for kind, own in (("uid", os.geteuid()), ("gid", os.getegid())):
        if is_root():  # each ID that we have stays what it is
            ranges = (line.split() for line in Path(f"/proc/self/{kind}_map").read_text().splitlines())
            lines = (f"{first} {first} {min(int(count), _MOST_IDS)}\n" for first, _, count in ranges)
            Path(f"/proc/{pid}/{kind}_map").write_text("".join(lines))
        else:
            mapping = (pid, 0, own, 1, 1, subordinate_ids(f"sub{kind}"), _SUBORDINATE_IDS)
            processes.run(f"new{kind}map", [f"new{kind}map", *map(str, mapping)], 60, env={"PATH": SYSTEM_PATH})


def refuses(kubernetes: str) -> str | None:
    """Why the kubelet of this version cannot run here, although others can."""
    if cgroups.is_unified() and versions.within(kubernetes, "<1.19"):
        return "cgroup v1, for a kubelet older than 1.19"
    if not cgroups.is_unified() and versions.within(kubernetes, ">=1.35"):
        return "cgroup v2, for a kubelet from 1.35 on"
    if versions.within(kubernetes, "<1.23") and not _has_containerd_1():
        return "containerd 1, for a kubelet older than 1.23"
    return None


@cache
def _has_containerd_1() -> bool:
    return bool(re.search(r" v?1\.\d+\.", processes.run("containerd", [str(find("containerd")), "--version"], 60)))
