"""The child process that drives k3s through testcontainers. Its one argument is the job, as JSON."""

import json
import os
import sys
from contextlib import suppress
from typing import Any

# Ryuk would publish a port on every interface, with the engine's socket behind it. Our own watchdog does its job.
os.environ["TESTCONTAINERS_RYUK_DISABLED"] = "true"
os.environ["TESTCONTAINERS_CONNECTION_MODE"] = "docker_host"
os.environ["TESTCONTAINERS_HOST_OVERRIDE"] = "127.0.0.1"

from docker.errors import NotFound
from testcontainers.community.k3s import K3SContainer
from testcontainers.core.docker_client import DockerClient


def _work(job: dict[str, Any]) -> str:
    if job["do"] == "create":
        # The cgroup mount would hand the container the host's tree, read-write.
        container = K3SContainer(job["image"], enable_cgroup_mount=False)
        container.with_name(job["name"]).with_command(job["arguments"])
        container.ports = {str(container.KUBE_SECURE_PORT): ("127.0.0.1", None)}  # the default is every interface
        return str(container.start().config_yaml())
    client = DockerClient().client
    client.ping()
    if job["do"] == "delete":
        with suppress(NotFound):
            client.containers.get(job["name"]).remove(force=True, v=True)
    return ""


if __name__ == "__main__":
    try:
        print(_work(json.loads(sys.argv[1])))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
