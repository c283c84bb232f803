"""OpenShift's DeploymentConfig controller, for configs with no replicas, hooks or deployer pod."""

import copy
import json
import secrets
import time

from kuberepro.kube.api import Api, Object
from kuberepro.kube.discovery import Resource
from kuberepro.subjects.models.images import CONFIGS, containers, image_triggers
from kuberepro.subjects.models.loop import Reconciler, now

CONTROLLERS = Resource("v1", "ReplicationController", "replicationcontrollers", True)
EVENTS = Resource("v1", "Event", "events", True)

_PHASE = "openshift.io/deployment.phase"
_SAVED_CONFIG = "openshift.io/encoded-deployment-config"
_NO_DEPLOYER = "deploy.openshift.io/deployer-pod.ignore"
_FIRST_DELAY, _RETRIES = 0.005, 15
_CONFIG_CHANGE = {"message": "config change", "causes": [{"type": "ConfigChange"}]}
_COUNTERS = ("replicas", "updatedReplicas", "availableReplicas", "unavailableReplicas")


class DeploymentConfigs(Reconciler):
    """In the modes `buggy` and `racy` it rolls a blank image out. In the others it waits while an image is blank."""

    watches = (CONFIGS, CONTROLLERS)

    def __init__(self, api: Api, namespace: str, mode: str) -> None:
        super().__init__(api, namespace, mode)
        self._refusals: dict[str, tuple[int, int, float]] = {}  # by UID: generation, count, when to try again
        self._events: dict[tuple[str, str], Object] = {}

    def reconcile(self) -> None:
        for config in self.all(CONFIGS):
            self.set_status(CONFIGS, config, self._next_status(config))

    def _next_status(self, config: Object) -> Object:
        status: Object = copy.deepcopy(config.get("status", {}))
        version = status.get("latestVersion", 0)
        latest = self.get(CONTROLLERS, f"{config['metadata']['name']}-{version}") if version else None
        images = [container.get("image", "") for container in containers(config)]
        if self.mode in ("fixed", "stalled", "shortcut") and not all(image.strip() for image in images):
            return _refreshed(config, status, latest)
        if not version:
            resolved = all(trigger.get("lastTriggeredImage") for trigger in image_triggers(config))
            return (
                status | {"latestVersion": 1, "details": _CONFIG_CHANGE}
                if resolved
                else _refreshed(config, status, None)
            )
        if not latest:
            return _refreshed(config, self._roll_out(config, status), None)
        if details := _reason_for_new_version(config, images, latest):
            return status | {"latestVersion": version + 1, "details": details}
        finished = latest["metadata"].get("annotations", {}).get(_PHASE) in ("Complete", "Failed")
        kept = {} if finished else {"observedGeneration": status.get("observedGeneration", 0)}
        return _refreshed(config, status, latest) | kept

    def _roll_out(self, config: Object, status: Object) -> Object:
        uid, generation, version = config["metadata"]["uid"], config["metadata"]["generation"], status["latestVersion"]
        refused_generation, refusals, due = self._refusals.get(uid, (generation, 0, 0))
        if refused_generation == generation and (refusals > _RETRIES or due > time.monotonic()):
            self.next_look = max(due - time.monotonic(), 0) if refusals <= _RETRIES else None
            return status
        controller = _controller_for(config, status)
        response = self.api.request("POST", CONTROLLERS.path(self.namespace), controller)
        if response.ok:
            self._refusals.pop(uid, None)
            text = f'Created new replication controller "{controller["metadata"]["name"]}" for version {version}'
            self._event(config, "Normal", "DeploymentCreated", text)
            return _with_condition(status, "Progressing", "True", text, "NewReplicationControllerCreated")
        self.next_look = _FIRST_DELAY * 2**refusals
        self._refusals[uid] = generation, refusals + 1, time.monotonic() + self.next_look
        self._event(
            config, "Warning", "DeploymentCreationFailed", f"Couldn't deploy version {version}: {response.message}"
        )
        return _with_condition(status, "Progressing", "False", response.message, "ReplicationControllerCreateError")

    def _event(self, config: Object, kind: str, reason: str, message: str) -> None:
        self.log.append(message)
        metadata = config["metadata"]
        if earlier := self._events.get((metadata["uid"], message)):
            again = {"count": earlier["count"] + 1, "lastTimestamp": now()}
            event = self.api.call("PATCH", EVENTS.path(self.namespace, earlier["metadata"]["name"]), again)
        else:
            about = {key: metadata[key] for key in ("name", "namespace", "uid", "resourceVersion")}
            event = {
                "metadata": {"name": f"{metadata['name']}.{secrets.token_hex(8)}"},
                "involvedObject": {"apiVersion": CONFIGS.api_version, "kind": CONFIGS.kind, **about},
                "source": {"component": "deploymentconfig-controller"},
                "type": kind,
                "reason": reason,
                "message": message,
                "count": 1,
                "firstTimestamp": now(),
                "lastTimestamp": now(),
            }
            event = self.api.call("POST", EVENTS.path(self.namespace), event)
        self._events[metadata["uid"], message] = event


def _reason_for_new_version(config: Object, images: list[str], latest: Object) -> Object | None:
    running = {container["image"] for container in containers(latest)}
    if image_triggers(config) and (differing := [image for image in images if image not in running]):
        causes = [
            {"type": "ImageChange", "imageTrigger": {"from": {"kind": "DockerImage", "name": each}}}
            for each in differing
        ]
        return {"message": "image change", "causes": causes}
    # Against the saved config, because the API server has filled defaults into the controller's own template.
    saved = json.loads(latest["metadata"].get("annotations", {}).get(_SAVED_CONFIG, "{}"))
    on_change = any(trigger.get("type") == "ConfigChange" for trigger in config["spec"].get("triggers") or [])
    return _CONFIG_CHANGE if on_change and saved.get("spec", {}).get("template") != config["spec"]["template"] else None


def _controller_for(config: Object, status: Object) -> Object:
    metadata, version = config["metadata"], status["latestVersion"]
    name = f"{metadata['name']}-{version}"
    own_labels = {"deploymentconfig": metadata["name"], "deployment": name}
    template = copy.deepcopy(config["spec"]["template"])
    template.setdefault("metadata", {}).setdefault("labels", {}).update(own_labels)
    for container in template["spec"]["containers"]:
        container["image"] = container.get("image", "").strip()
    annotations = {
        "openshift.io/deployment-config.name": metadata["name"],
        "openshift.io/deployment-config.latest-version": str(version),
        "openshift.io/deployment.status-reason": status.get("details", {}).get("message", ""),
        _PHASE: "New",
        _SAVED_CONFIG: json.dumps(config),
        **{key: value for key, value in metadata.get("annotations", {}).items() if key == _NO_DEPLOYER},
    }
    owner = {"apiVersion": CONFIGS.api_version, "kind": CONFIGS.kind, "name": metadata["name"], "uid": metadata["uid"]}
    return {
        "metadata": {
            "name": name,
            "labels": metadata.get("labels", {}) | {"openshift.io/deployment-config.name": metadata["name"]},
            "annotations": annotations,
            "ownerReferences": [owner | {"controller": True, "blockOwnerDeletion": True}],
        },
        "spec": {"replicas": 0, "selector": config["spec"].get("selector", {}) | own_labels, "template": template},
    }


def _refreshed(config: Object, status: Object, latest: Object | None) -> Object:
    status = {
        "latestVersion": 0,
        **status,
        "observedGeneration": config["metadata"]["generation"],
        **dict.fromkeys(_COUNTERS, 0),
    }
    status = _with_condition(status, "Available", "False", "Deployment config does not have minimum availability.")
    if latest and latest["metadata"].get("annotations", {}).get(_PHASE) == "Complete":
        text = f'replication controller "{latest["metadata"]["name"]}" successfully rolled out'
        return _with_condition(status, "Progressing", "True", text, "NewReplicationControllerAvailable")
    return status


def _with_condition(status: Object, kind: str, value: str, message: str, reason: str | None = None) -> Object:
    conditions = status.get("conditions", [])
    if any((each["type"], each["status"], each.get("reason")) == (kind, value, reason) for each in conditions):
        return status
    condition = {
        "type": kind,
        "status": value,
        "message": message,
        "lastTransitionTime": now(),
        "lastUpdateTime": now(),
    }
    others = [each for each in conditions if each["type"] != kind]
    return status | {"conditions": [*others, condition | ({"reason": reason} if reason else {})]}
