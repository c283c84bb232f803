"""Small images, and a real registry on loopback."""

import base64
import hashlib
import io
import json
import shutil
import subprocess
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from kuberepro.base.sockets import free_port, is_listening
from kuberepro.downloads import packages
from kuberepro.downloads.store import Store
from support.commands import eventually
from support.files import write

PASSWORD = "registry-password"
PASSWORD_HASH = "$2b$04$V1N6KrBn1rpcitEACjI5i.g3B1OaUFipzMucO9F6L6xG3kCtjen1."  # bcrypt


def tar(files):
    """A value is a file's bytes, or a link's target."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, value in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(value, str):
                member.type, member.linkname, value = tarfile.SYMTYPE, value, b""
            member.size, member.mode = len(value), 0o755
            archive.addfile(member, io.BytesIO(value))
    return content.getvalue()


def image(path, word, architecture=packages.ARCHITECTURE, more=None):
    """An archive as from `docker save`. Its second layer replaces the program, which is found through a link."""
    layers = [
        tar({"usr/bin/say": b"#!/bin/sh\necho an earlier layer", "bin": "usr/bin"}),
        tar({"usr/bin/say": f"#!/bin/sh\necho {word}".encode(), **(more or {})}),
    ]
    config = {
        "os": "linux",
        "architecture": architecture,
        "config": {"Entrypoint": ["/bin/say"], "Env": ["MODE=wrong"]},
    }
    config["rootfs"] = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(each).hexdigest()}" for each in layers]}
    manifest = [{"Config": "config.json", "RepoTags": ["say:1"], "Layers": ["0.tar", "1.tar"]}]
    files = {"manifest.json": json.dumps(manifest).encode(), "config.json": json.dumps(config).encode()}
    Path(path).write_bytes(tar(files | {"0.tar": layers[0], "1.tar": layers[1]}))
    return path


@contextmanager
def running_registry(tmp_path, monkeypatch):
    """Docker's registry, which wants a password. Gives its address, and a function that pushes an archive."""
    if not shutil.which("docker-registry"):
        pytest.skip("needs docker-registry on PATH")
    port = free_port()
    address = f"127.0.0.1:{port}"
    passwords = write("registry/htpasswd", f"me:{PASSWORD_HASH}\n")
    settings = {"version": "0.1", "storage": {"filesystem": {"rootdirectory": str(tmp_path / "registry")}}}
    settings |= {"http": {"addr": address}, "auth": {"htpasswd": {"realm": "test", "path": str(passwords)}}}
    login = {"auths": {address: {"auth": base64.b64encode(f"me:{PASSWORD}".encode()).decode()}}}
    monkeypatch.setenv("DOCKER_CONFIG", str(write("docker/config.json", json.dumps(login)).parent))
    crane = packages.helper(Store(), "crane", "crane")

    def push(archive, name):
        return subprocess.check_output([crane, "push", archive, f"{address}/{name}"], text=True).strip()

    argv = ["docker-registry", "serve", write("registry/config.yml", json.dumps(settings))]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: is_listening(port))
            yield address, push
        finally:
            server.kill()
