"""The `crc` backend: OpenShift in CRC's one VM, which is left in the state that we found it in."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from kuberepro.backends.cluster import Cluster, ClusterSpec, check_version
from kuberepro.backends.unmanaged import Unmanaged
from kuberepro.base import processes
from kuberepro.base.errors import Inconclusive
from kuberepro.base.redaction import Redactor
from kuberepro.base.waiting import cancelled_by, wait_for
from kuberepro.base.watchdog import if_we_die, scratch
from kuberepro.downloads import packages
from kuberepro.kube import kubeconfig

_HOUR = 3600  # setup downloads a bundle of several gigabytes
_READY_SECONDS = 1200


class Crc(Unmanaged):
    name = "crc"
    own_options = ("namespace", "throwaway_cluster", "preset", "pull_secret")
    _cluster: Cluster | None = None
    _failure: Inconclusive | None = None

    def lacks(self) -> list[str]:
        secret = self.options.pull_secret
        missing = [] if processes.on_path("crc") else ["crc on PATH"]
        return missing + ([f"the pull secret, and {secret} is not a file"] if secret and not secret.is_file() else [])

    def has_installed(self, crds: list[str]) -> bool:
        groups = tuple(packages.pins("crc")["presets"][self.options.preset or "openshift"])
        return all(name.endswith(groups) for name in crds)

    @contextmanager
    def start(self, spec: ClusterSpec) -> Iterator[Cluster]:
        """The VM takes minutes to start, so it stays until the backend closes, and a failed start is not repeated."""
        if self._failure:
            raise self._failure
        try:
            self._cluster = self._cluster or self._bring_up()
        except Inconclusive as error:
            self._failure = error
            raise
        check_version(self._cluster, spec.version)
        yield self._cluster

    def _bring_up(self) -> Cluster:
        status = self._ask("status")
        if not status["success"]:  # no daemon yet, or no VM
            if not (setup := self._ask("setup"))["success"]:
                raise Inconclusive(f"crc setup: {setup.get('error')}. If it needs sudo, run `crc setup` yourself")
            status = self._ask("status")
        absent = "Machine does not exist" in status.get("error", "")
        if not absent and not status["success"]:
            raise Inconclusive(f"crc status: {status.get('error')}")
        if not absent and self.options.preset not in (None, status.get("preset")):
            raise Inconclusive(f"the crc VM has the preset {status.get('preset')}; delete it yourself to use another")
        if absent or status.get("crcStatus") == "Stopped":
            undo = ("delete", "--force") if absent else ("stop",)
            self.stack.enter_context(if_we_die("env", "KUBECONFIG=/dev/null", "crc", *undo))
            self.stack.callback(self._undo, *undo)
            secret = self.options.pull_secret
            self._must("start", *(["--pull-secret-file", str(secret.absolute())] if secret else []))

        def stable() -> bool:  # `start` succeeds even when the cluster never settles
            nonlocal status
            status = self._must("status")
            if status.get("crcStatus") in ("Error", "Stopped", "Stopping"):
                raise Inconclusive(f"the crc VM is in the state {status['crcStatus']}")
            return bool(status.get("openshiftStatus") == "Running")

        wait_for("crc status to say that OpenShift is Running", stable, timeout=_READY_SECONDS, pause=2)
        file = Path.home() / ".crc/machines/crc/kubeconfig"
        cluster = self.connect(file, None)
        cluster.openshift = _openshift_version(file) or status.get("openshiftVersion")
        if absent:  # a VM that was there before holds the user's own work, even if we started it
            cluster.access = kubeconfig.first_access(yaml.safe_load(file.read_bytes()))
        return cluster

    def _undo(self, *arguments: str) -> None:
        with cancelled_by(None):
            status = self._ask("status")  # both commands fail when there is nothing for them to do
            if status["success"] and (arguments[0] == "delete" or status.get("crcStatus") != "Stopped"):
                self._must(*arguments)

    def _must(self, *arguments: str) -> dict[str, Any]:
        answer = self._ask(*arguments)
        if not answer["success"]:
            raise Inconclusive(f"crc {arguments[0]}: {answer.get('error')}")
        return answer

    @cached_property
    def _processes(self) -> tuple[processes.Group, str]:
        """The group that crc runs in, and its PATH. The group lasts, as on macOS the VM is a child of `crc start`."""
        folder = self.stack.enter_context(scratch())
        if sudo := processes.on_path("sudo"):  # from the background, its prompt would stop it for good
            (folder / "sudo").write_text(f'#!/bin/sh\nexec {shlex.quote(str(sudo))} -n "$@"\n')
            (folder / "sudo").chmod(0o700)
        return self.stack.enter_context(processes.Group(folder)), f"{folder}{os.pathsep}{os.environ['PATH']}"

    def _ask(self, *arguments: str) -> dict[str, Any]:
        """With `-o json` a failure exits 0. Only status fields leave here: `start` prints the admin password."""
        # Settings go by the environment, which leaves the user's crc configuration and kubeconfig alone.
        group, path = self._processes
        env = os.environ | {"CRC_CONSENT_TELEMETRY": "no", "CRC_DISABLE_UPDATE_CHECK": "true"}
        env |= {"KUBECONFIG": "kubeconfig", "PATH": path}
        env |= {"CRC_PRESET": self.options.preset} if self.options.preset else {}
        try:
            answer = _final_json(group.run(f"crc {arguments[0]}", ["crc", *arguments, "-o", "json"], _HOUR, env))
        except ValueError as error:
            raise Inconclusive(f"crc {arguments[0]} did not answer in JSON") from error
        kept = ("error", "crcStatus", "openshiftStatus", "openshiftVersion", "preset")
        return {"success": answer.get("success") is True} | {
            key: Redactor().text(answer[key]) for key in kept if key in answer
        }


def _final_json(output: str) -> dict[str, Any]:
    """The object with which the output ends. Pulling a bundle from a registry, as for OKD, prints progress before it.

    crc indents its JSON, so only the outermost brace begins a line.
    """
    starts = [match.start() for match in re.finditer(r"^\{", output, re.MULTILINE)]
    if not starts:
        raise ValueError("there is no JSON object")
    return dict(json.loads(output[starts[-1] :]))


def _openshift_version(file: Path) -> str | None:
    """The cluster's own word, since a preset may lag behind crc's. MicroShift has no ClusterVersion."""
    job = json.dumps({"oc": str(Path.home() / ".crc/bin/oc/oc")})
    return processes.try_to_run(
        processes.python_module("kuberepro.kube.oc_driver"), 60, env={"KUBECONFIG": str(file)}, stdin=job
    )
