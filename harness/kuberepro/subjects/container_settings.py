"""A container's arguments and environment, made fit for a process on this machine.

Its volumes become folders in the case's home, and its listeners move to free ports on loopback.
"""

import base64
import re
from collections.abc import Callable
from pathlib import Path

from kuberepro.base.errors import Inconclusive
from kuberepro.base.files import leaves_its_folder, write_whole
from kuberepro.engine.client import Client
from kuberepro.kube.api import Object
from kuberepro.scenario import manifests
from kuberepro.subjects.workloads import Workload

_ADDRESS = re.compile(r"(--?[\w.-]+=)?(?:0\.0\.0\.0|127\.0\.0\.1|localhost|\[::\])?:(\d+)")
_PORT = re.compile(r"(--?[\w.-]*port=)?(\d+)", re.IGNORECASE)
OWN_VARIABLES = ("HOME", "KUBECONFIG", "TMPDIR", "PATH")  # variables that a container's value would break here


def mentions_port(workload: Workload, port: int) -> bool:
    """Whether the container is told this port in an argument or a variable, so that it can be given another."""
    container = workload.container
    words = [*(container.get("command") or []), *(container.get("args") or [])]
    words += [each.get("value") for each in container.get("env") or []]
    matches = (_ADDRESS.fullmatch(str(word)) or _PORT.fullmatch(str(word)) for word in words)
    return any(int(match[2]) == port for match in matches if match)


class ContainerSettings:
    """`port_for` gives the port to use for one of the container's. `certificates` replaces a webhook's TLS Secret."""

    def __init__(
        self,
        workload: Workload,
        client: Client,
        folder: Path,
        port_for: Callable[[int], int],
        certificates: Path | None,
    ) -> None:
        self._workload = workload
        self._client = client
        self._port_for = port_for
        container = workload.container
        self._ports = {each["containerPort"] for each in container.get("ports") or []}
        self._mounts = self._mount_volumes(folder, certificates)
        self._env = self._read_environment()

    @property
    def env(self) -> dict[str, str]:
        return {name: self._localized(value, name) for name, value in self._env.items() if name not in OWN_VARIABLES}

    def arguments(self, *, with_command: bool) -> list[str]:
        """The container's `args`. `with_command` adds what its `command` has after the program."""
        container = self._workload.container
        words = [*((container.get("command") or [])[1:] if with_command else []), *(container.get("args") or [])]
        expanded = [_expand(str(word), self._env) for word in words]
        return [self._localized(word, before) for before, word in zip(["", *expanded], expanded, strict=False)]

    def _localized(self, value: str, label: str) -> str:
        """`label` is the variable's name, or the argument before this one."""
        if address := _ADDRESS.fullmatch(value):
            port = int(address[2])
            return f"{address[1] or ''}127.0.0.1:{self._port_for(port) if port else 0}"
        number = _PORT.fullmatch(value)
        is_port = number and (number[1] or label.lower().endswith("port"))
        if number and is_port and (int(number[2]) in self._ports or "webhook" in f"{label}{value}".lower()):
            return f"{number[1] or ''}{self._port_for(int(number[2]))}"
        if not self._mounts:
            return value
        paths = "|".join(map(re.escape, sorted(self._mounts, key=len, reverse=True)))
        return re.sub(rf"(?<![\w./-])({paths})(?![\w.-])", lambda match: str(self._mounts[match[1]]), value)

    def _read_environment(self) -> dict[str, str]:
        container = self._workload.container
        env: dict[str, str] = {}
        for source in container.get("envFrom") or []:
            for key, plural in (("configMapRef", "configmaps"), ("secretRef", "secrets")):
                data = self._data(plural, source[key]["name"], source[key].get("optional")) if key in source else {}
                env |= {
                    f"{source.get('prefix', '')}{name}": value.decode(errors="replace") for name, value in data.items()
                }
        for variable in container.get("env") or []:
            if "valueFrom" not in variable:
                env[variable["name"]] = _expand(str(variable.get("value") or ""), env)
            elif (value := self._value_from(variable["valueFrom"])) is not None:
                env[variable["name"]] = value
        return env

    def _value_from(self, source: Object) -> str | None:
        """None for what a process has no counterpart of, such as a resource limit."""
        if "fieldRef" in source:
            return self._pod_fields().get(source["fieldRef"]["fieldPath"])
        for key, plural in (("configMapKeyRef", "configmaps"), ("secretKeyRef", "secrets")):
            if reference := source.get(key):
                value = self._data(plural, reference["name"], reference.get("optional")).get(reference["key"])
                if value is None and not reference.get("optional"):
                    raise Inconclusive(f"the subject needs the key {reference['key']} of {plural}/{reference['name']}")
                return None if value is None else value.decode(errors="replace")
        return None

    def _pod_fields(self) -> dict[str, str]:
        workload = self._workload
        fields = {
            "metadata.name": f"{manifests.name_of(workload.deployment)}-0",
            "metadata.namespace": workload.namespace,
            "spec.serviceAccountName": workload.account.name,
            "spec.nodeName": "localhost",
            "status.podIP": "127.0.0.1",
            "status.hostIP": "127.0.0.1",
        }
        metadata = workload.deployment["spec"]["template"].get("metadata") or {}
        for part in ("labels", "annotations"):
            fields |= {f"metadata.{part}['{key}']": value for key, value in (metadata.get(part) or {}).items()}
        return fields

    def _mount_volumes(self, folder: Path, certificates: Path | None) -> dict[str, Path]:
        """Writes the volumes that hold files, and gives the place of each mount path."""
        volumes = {each["name"]: each for each in self._workload.pod.get("volumes") or []}
        mounts = {}
        for mount in self._workload.container.get("volumeMounts") or []:
            volume, path = volumes.get(mount["name"], {}), mount["mountPath"].rstrip("/")
            files = self._files_of(volume, certificates)
            if files is None or not path or any(map(leaves_its_folder, (mount["name"], *files))):
                continue
            root = folder / mount["name"]
            root.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                write_whole(root / name, content)
            mounts[path] = root / mount.get("subPath", "")
        return mounts

    def _files_of(self, volume: Object, certificates: Path | None) -> dict[str, bytes] | None:
        if "emptyDir" in volume:
            return {}
        if source := volume.get("configMap"):
            data = self._data("configmaps", source["name"], source.get("optional"))
        elif source := volume.get("secret"):
            # A Secret that cert-manager or a Job would have made is missing.
            data = self._data("secrets", source["secretName"], source.get("optional") or bool(certificates))
            if certificates and (not data or "tls.key" in data):
                data = {file.name: file.read_bytes() for file in certificates.iterdir()}
        else:
            return None
        renamed = {each["path"]: data[each["key"]] for each in source.get("items") or [] if each["key"] in data}
        return renamed or data

    def _data(self, plural: str, name: str, optional: bool | None) -> dict[str, bytes]:
        stored = self._client.api.get(f"/api/v1/namespaces/{self._workload.namespace}/{plural}/{name}")
        if not stored and not optional:
            raise Inconclusive(f"the subject's Deployment needs {plural}/{name}, which is not there")
        data = (stored or {}).get("data") or {}
        if plural == "secrets":
            return {key: base64.b64decode(value) for key, value in data.items()}
        binary = (stored or {}).get("binaryData") or {}
        return {key: value.encode() for key, value in data.items()} | {
            key: base64.b64decode(value) for key, value in binary.items()
        }


def _expand(text: str, env: dict[str, str]) -> str:
    """Fills in $(NAME) as the kubelet does. $$ is a dollar, and an unknown name stays as it is."""
    return re.sub(r"\$\$|\$\(([^)]*)\)", lambda match: "$" if match[1] is None else env.get(match[1], match[0]), text)
