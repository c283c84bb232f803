"""A node's own root folder. The kubelet's fixed paths and pods' hostPath volumes land there, and not on the machine."""

import os
import secrets
import shutil
from pathlib import Path

from kuberepro.node import cgroups
from kuberepro.node.namespaces import Namespaces

PROGRAMS = "/opt/kuberepro"  # those that come from the cache
SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib64")  # the machine's own, read-only
# Whatever leads out of the root folder, or to the programs that run the node.
NOT_PRIVATE = (
    *SYSTEM_FOLDERS,
    PROGRAMS,
    "/dev",
    "/proc",
    "/sys",
    "/run",
    "/var/run",
    "/etc/cni",
    "/var/lib/containerd",
)

_DEVICES = {name: name for name in ("null", "zero", "full", "random", "urandom", "tty")}
_DEVICES["kmsg"] = "null"  # the machine's would show the kubelet other people's OOM kills
# The kubelet sets these for the whole machine unless they have these values, so it is shown plain files that do.
_KERNEL_SETTINGS = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1_000_000,
    "kernel/keys/root_maxbytes": 25_000_000,
}


class RootFolder:
    """Its files can be reached from outside through `path`, also after the node has moved in."""

    def __init__(self, node: Namespaces, folder: Path) -> None:
        self._node = node
        self._folder = folder

    def path(self, inside: str) -> Path:
        """The place on the machine of a path in the node. Its folder is made."""
        path = self._folder / inside.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def add_program(self, program: Path, name: str) -> str:
        """Puts a program into the node, in place of any of that name, and gives its path there."""
        target = self.path(f"{PROGRAMS}/{name}")
        target.unlink(missing_ok=True)
        try:
            os.link(program.resolve(), target)
        except OSError:  # it is on another file system, or is someone else's
            shutil.copy(program, target)
        return f"{PROGRAMS}/{name}"

    def move_in(self, *, has_cgroups: bool) -> None:
        """Makes this the root folder of everything in the node."""
        self._write_files()
        self._mount("--bind", self._folder, "/")
        for folder in map(Path, SYSTEM_FOLDERS):
            if folder.is_symlink():
                self.path(str(folder)).symlink_to(folder.readlink())
            elif folder.is_dir():
                self._mount("--rbind", folder, str(folder), read_only=True)
        self._mount("--bind", self.path(PROGRAMS), PROGRAMS, read_only=True)
        self._mount("-t", "tmpfs", "run", "/run")
        self._mount_devices()
        self._mount_kernel_files(has_cgroups)
        self.path("/old").mkdir()
        self._node.run("pivot_root", self._folder, self.path("/old"))
        self._node.run("umount", "--no-mtab", "--lazy", "/old")
        self._node.run("mount", "--no-mtab", "--make-rshared", "/")

    def _write_files(self) -> None:
        files = {
            "machine-id": secrets.token_hex(16),
            "passwd": "root:x:0:0::/:/bin/sh",
            "hosts": "127.0.0.1 localhost",
            "resolv.conf": "",
            "protocols": "ip 0\nicmp 1\ntcp 6\nudp 17\nsctp 132",
            "os-release": 'PRETTY_NAME="kuberepro"',
        }
        for name, text in files.items():
            self.path(f"/etc/{name}").write_text(f"{text}\n")
        for folder in ("/tmp", "/var/log", "/var/lib", PROGRAMS):
            self.path(folder).mkdir(exist_ok=True)
        self.path("/tmp").chmod(0o1777)
        self.path("/var/run").symlink_to("/run")
        self._folder.chmod(0o755)

    def _mount_devices(self) -> None:
        for name, source in _DEVICES.items():
            self.path(f"/dev/{name}").touch()
            self._mount("--bind", f"/dev/{source}", f"/dev/{name}")
        self._mount("-t", "devpts", "-o", "newinstance,ptmxmode=0666", "devpts", "/dev/pts")
        self._mount("-t", "tmpfs", "shm", "/dev/shm")
        self.path("/dev/ptmx").symlink_to("pts/ptmx")
        self.path("/dev/fd").symlink_to("/proc/self/fd")

    def _mount_kernel_files(self, has_cgroups: bool) -> None:
        self._mount("-t", "proc", "proc", "/proc")
        self._mount("--bind", "/proc/sys", "/proc/sys", read_only=True)
        self._mount("--bind", "/proc/sys/net", "/proc/sys/net")  # these belong to the node's network namespace
        for name, value in _KERNEL_SETTINGS.items():
            file = self.path(f"/etc/sysctl/{name}")
            file.write_text(f"{value}\n")
            self._mount("--bind", file, f"/proc/sys/{name}")
        self._mount("-t", "sysfs", "sysfs", "/sys", read_only=True)
        for *arguments, point in cgroups.mounts():
            self._mount(*arguments, point, read_only=not has_cgroups and "tmpfs" not in arguments)

    def _mount(self, *arguments: str | Path, read_only: bool = False) -> None:
        """The last argument is the mount point, as the node will see it."""
        *options, inside = arguments
        point = self._folder / str(inside).lstrip("/")
        self._node.run("mount", "--no-mtab", "-o", "X-mount.mkdir", *options, point)
        if read_only:  # only this mount, and not the file system, which pods may mount themselves
            self._node.run("mount", "--no-mtab", "-o", "remount,bind,ro", point)
