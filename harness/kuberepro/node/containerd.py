"""A node's container runtime."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from kuberepro.base.errors import Outage
from kuberepro.base.waiting import wait_for
from kuberepro.node import local_images
from kuberepro.node.filesystem import PROGRAMS, RootFolder
from kuberepro.node.namespaces import Namespaces, Program

SOCKET = "/run/containerd/containerd.sock"
CNI_PLUGINS = ("loopback", "ptp", "host-local", "portmap")
SECCOMP_LIBRARY = "libseccomp.so.2"

_HOSTS = "/etc/containerd/certs.d"
_UNUSED_SNAPSHOTTERS = ("aufs", "btrfs", "devmapper", "zfs")  # looking for some of them loads kernel modules
_IMPORT_SECONDS = 1800


class Containerd:
    def __init__(self, node: Namespaces, root: RootFolder) -> None:
        self._node = node
        self._root = root
        self._snapshotter = "overlayfs"

    def start(self, log: Path, registry: str, pod_range: str, *, has_cgroups: bool) -> Program:
        """`registry` is the URL that stands for every registry."""
        self._snapshotter = "overlayfs" if self._can_mount_overlays() else "native"
        ipam = {"type": "host-local", "subnet": pod_range, "routes": [{"dst": "0.0.0.0/0"}]}
        plugins = [{"type": "ptp", "ipam": ipam}, {"type": "portmap", "capabilities": {"portMappings": True}}]
        files = {
            "/etc/cni/net.d/10-pods.conflist": json.dumps({"cniVersion": "0.4.0", "name": "pods", "plugins": plugins}),
            # Without a host, the file would be ignored. Without the server, a miss would go to the real registry.
            f"{_HOSTS}/_default/hosts.toml": f'server = "{registry}"\n[host."{registry}"]\n',
            "/etc/ld.so.preload": f"{PROGRAMS}/{SECCOMP_LIBRARY}\n",  # runc restarts itself with no variables
            "/etc/containerd/config.toml": self._configuration(has_cgroups),
        }
        for path, text in files.items():
            self._root.path(path).write_text(text)
        return self._node.start(f"containerd of {self._node.name}", ["containerd"], log)

    def _configuration(self, has_cgroups: bool) -> str:
        disabled = [f"io.containerd.snapshotter.v1.{name}" for name in _UNUSED_SNAPSHOTTERS]
        return f"""
            version = 2
            disabled_plugins = {json.dumps(disabled)}

            [plugins."io.containerd.grpc.v1.cri"]
            sandbox_image = "{local_images.PAUSE}"
            restrict_oom_score_adj = true
            disable_apparmor = true
            disable_cgroup = {json.dumps(not has_cgroups)}
            image_pull_progress_timeout = "30m"
            cni.bin_dir = "{PROGRAMS}"
            registry.config_path = "{_HOSTS}"
            containerd.snapshotter = "{self._snapshotter}"
            containerd.runtimes.runc.runtime_type = "io.containerd.runc.v2"
            containerd.runtimes.runc.options.BinaryName = "{PROGRAMS}/runc"
        """

    def _can_mount_overlays(self) -> bool:
        """Not on NFS or on another overlay, nor in a user namespace before Linux 5.11."""
        folders = {name: f"/var/lib/overlay-probe/{name}" for name in ("lowerdir", "upperdir", "workdir")}
        for folder in folders.values():
            self._root.path(folder).mkdir()
        options = ",".join(f"{name}={folder}" for name, folder in folders.items())
        try:
            self._node.run(
                "unshare", "--mount", "mount", "-n", "-t", "overlay", "-o", f"userxattr,{options}", "x", "/tmp"
            )
        except Outage:
            return False
        return True

    def wait_until_ready(self, check_alive: Callable[[], None]) -> None:
        """Also gives it the images that are always there."""

        def has_socket() -> bool:
            return bool(self._node.run("find", "/run", "-path", SOCKET))

        wait_for("containerd", has_socket, check_alive)
        for image in (local_images.PAUSE, local_images.BUSYBOX):
            self.ctr("images", "pull", f"--snapshotter={self._snapshotter}", f"--hosts-dir={_HOSTS}", image)

    def ctr(self, *arguments: str) -> str:
        return self._node.run("ctr", "--namespace=k8s.io", *arguments, timeout=_IMPORT_SECONDS)

    def import_archive(self, archive: Path) -> None:
        inside = "/var/lib/import.tar"
        shutil.copyfile(archive, self._root.path(inside))
        self.ctr("images", "import", f"--snapshotter={self._snapshotter}", "--digests", inside)
        self._root.path(inside).unlink()
