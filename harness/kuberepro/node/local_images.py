"""The two images that every node has. They are made here from the machine's static busybox."""

import hashlib
import io
import json
import tarfile
from functools import cache
from typing import Any

from kuberepro.base import processes
from kuberepro.downloads import packages
from kuberepro.node import host

BUSYBOX = "docker.io/library/busybox:latest"
PAUSE = "kuberepro.invalid/pause:latest"

_COMMANDS = {BUSYBOX: ["sh"], PAUSE: ["sh", "-c", "trap 'exit 0' INT TERM; while :; do sleep 86400 & wait; done"]}
_OCI = "application/vnd.oci.image"


def digest_of(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


@cache
def contents() -> dict[str, bytes]:
    """Their manifests by image name, and every manifest, configuration and layer by its digest."""
    found: dict[str, bytes] = {}

    def add(kind: str, content: bytes) -> dict[str, Any]:
        found[digest_of(content)] = content
        return {"mediaType": f"{_OCI}.{kind}", "digest": digest_of(content), "size": len(content)}

    layer = add("layer.v1.tar", _layer())
    for name, command in _COMMANDS.items():
        config = {
            "os": "linux",
            "architecture": packages.ARCHITECTURE,
            "config": {"Cmd": command, "Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]},
            "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]},
        }
        manifest = {"schemaVersion": 2, "mediaType": f"{_OCI}.manifest.v1+json", "layers": [layer]}
        found[name] = json.dumps(manifest | {"config": add("config.v1+json", json.dumps(config).encode())}).encode()
        add("manifest.v1+json", found[name])
    return found


def _layer() -> bytes:
    busybox = host.find("busybox")
    assert busybox
    files = {
        "bin/busybox": busybox.read_bytes(),
        "etc/passwd": b"root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/home:/bin/false\n",
        "etc/group": b"root:x:0:\nnobody:x:65534:\n",
    }
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:

        def add(name: str, kind: bytes, mode: int = 0o755, link: str = "") -> None:
            member = tarfile.TarInfo(name)
            member.type, member.mode, member.linkname, member.size = kind, mode, link, len(files.get(name, b""))
            archive.addfile(member, io.BytesIO(files.get(name, b"")))

        for folder in ("bin", "etc", "home", "root", "usr", "var", "var/www"):
            add(folder, tarfile.DIRTYPE)
        add("tmp", tarfile.DIRTYPE, 0o1777)
        for name in files:
            add(name, tarfile.REGTYPE, 0o644 if name.startswith("etc/") else 0o755)
        for applet in sorted(set(processes.run("busybox", [busybox, "--list"], 60).split()) - {"busybox"}):
            add(f"bin/{applet}", tarfile.SYMTYPE, link="busybox")
    return output.getvalue()
