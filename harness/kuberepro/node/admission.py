"""A webhook that sees every pod, whoever creates it. It refuses those that could harm the machine, and takes notes."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from kuberepro.base.waiting import wait_for
from kuberepro.kube import bodies, kubeconfig
from kuberepro.kube.api import Api, Object
from kuberepro.kube.loopback import Call, Listener
from kuberepro.node import privileges

_NAME = "node.kuberepro.invalid"
_CONTAINER_LISTS = ("containers", "initContainers", "ephemeralContainers")


@dataclass
class Notes:
    """What the pods of one namespace have asked for."""

    images: set[str] = field(default_factory=set)  # by full name
    privileged: str | None = None  # why one was refused
    needs_cgroups: str | None = None


def full_name(image: str) -> str:
    """The image as containerd asks for it, with its registry and with a tag or a digest."""
    name, _, digest = image.partition("@")
    first, slash, _ = name.partition("/")
    if not slash or not (re.search("[.:]", first) or first == "localhost"):
        name = f"docker.io/{name}"
    name = re.sub(r"^(?:index\.)?docker\.io/(?:library/)?([^/]+)$", r"docker.io/library/\1", name)
    untagged = re.sub(r":[^:/]*$", "", name)
    if digest:
        return f"{untagged}@{digest}"
    return f"{name}:latest" if name == untagged else name


class Admission:
    def __init__(self, *, allows_privileged: bool, has_cgroups: bool) -> None:
        self.notes: dict[str, Notes] = defaultdict(Notes)  # by namespace, which for a PersistentVolume is its name
        self._allows_privileged = allows_privileged
        self._has_cgroups = has_cgroups
        self._was_called = False

    def register(self, api: Api, listener: Listener, check_alive: Callable[[], None]) -> None:
        """Returns once the API server is calling it."""
        resources = ["pods", "pods/ephemeralcontainers", "pods/resize", "persistentvolumes"]
        webhook = {
            "name": _NAME,
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "clientConfig": {"url": listener.url, "caBundle": kubeconfig.encode(listener.ca)},
            "rules": [
                {"apiGroups": [""], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": resources}
            ],
        }
        path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
        api.call("POST", path, {"metadata": {"name": _NAME}, "webhooks": [webhook]})
        spec = {"capacity": {"storage": "1"}, "accessModes": ["ReadOnlyMany"], "hostPath": {"path": "/probe"}}

        def is_in_effect() -> bool:
            probe = {"metadata": {"name": "probe"}, "spec": spec}
            api.request("POST", "/api/v1/persistentvolumes", probe, query={"dryRun": "All"})
            return self._was_called

        wait_for("the nodes' admission webhook", is_in_effect, check_alive)

    def handle(self, call: Call, _: str) -> None:
        review = json.loads(call.body())
        request = review.pop("request")
        self._was_called = True
        response = {"uid": request["uid"], "allowed": True}
        if not request.get("dryRun"):  # nothing would run
            response |= self._review(request["object"], request.get("namespace"))
        call.answer(200, json.dumps(review | {"response": response}).encode())

    def _review(self, manifest: Object, namespace: str | None) -> Object:
        metadata, spec = manifest["metadata"], manifest.get("spec") or manifest
        name = metadata.get("name") or metadata.get("generateName", "")
        notes, title = self.notes[namespace or name], f"{manifest['kind']} {name}"
        if not self._allows_privileged and (objection := privileges.objection(manifest)):
            notes.privileged = (
                f"{title} {objection}, which as root would reach this machine; "
                "run kuberepro as another user, or add --allow-privileged"
            )
            return {"allowed": False, "status": {"code": 403, "message": notes.privileged}}
        notes.images |= {full_name(each["image"]) for key in _CONTAINER_LISTS for each in spec.get(key) or []}
        if not self._has_cgroups and (use := _use_of_cgroups(spec)):
            notes.needs_cgroups = f"{title} {use}"
            return {"warnings": [f"{notes.needs_cgroups}, and this node has no cgroups of its own"]}
        return {}


def _use_of_cgroups(spec: Object) -> str | None:
    if any(
        key == "resources" and isinstance(value, dict) and value.get("limits") for key, value in bodies.fields(spec)
    ):
        return "sets limits"
    return "reads its cgroup" if re.search("/sys/fs/cgroup|/proc/\\w+/cgroup", json.dumps(spec)) else None
