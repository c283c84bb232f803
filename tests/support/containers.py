"""The container engine, for the tests that have one."""

import os
import subprocess

import pytest


def image_for(backend):
    name = {"kind": "KIND_NODE_IMAGE", "k3s": "K3S_IMAGE"}[backend]
    if name not in os.environ:
        pytest.skip(f"needs Docker or podman, and {name} set to an image of Kubernetes 1.29")
    return os.environ[name]


def containers():
    engine = os.environ.get("KIND_EXPERIMENTAL_PROVIDER", "docker")
    listing = subprocess.run(
        [engine, "ps", "--all", "--format", "{{.Names}} {{.Ports}}"], capture_output=True, text=True, check=True
    )
    return [line for line in listing.stdout.splitlines() if line.startswith("kuberepro-")]
