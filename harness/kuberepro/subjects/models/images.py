"""OpenShift's images: the ImageStream status that its API server writes, and the image trigger controller."""

import copy
import json

from kuberepro.kube.api import Api, Object
from kuberepro.kube.discovery import Resource
from kuberepro.subjects.models.loop import Reconciler, now

STREAMS = Resource("image.openshift.io/v1", "ImageStream", "imagestreams", True)
CONFIGS = Resource("apps.openshift.io/v1", "DeploymentConfig", "deploymentconfigs", True)


def containers(holder: Object) -> list[Object]:
    return list(holder.get("spec", {}).get("template", {}).get("spec", {}).get("containers", []))


def image_triggers(config: Object) -> list[Object]:
    triggers = config.get("spec", {}).get("triggers") or []
    return [trigger["imageChangeParams"] for trigger in triggers if trigger.get("type") == "ImageChange"]


def _references(stream: Object) -> dict[str, str]:
    tags = stream.get("status", {}).get("tags") or []
    return {tag["tag"]: tag["items"][0]["dockerImageReference"] for tag in tags if tag.get("items")}


class ImageStreamStatus(Reconciler):
    watches = (STREAMS,)

    def reconcile(self) -> None:
        for stream in self.all(STREAMS):
            wanted = {
                tag["name"]: tag["from"]["name"]
                for tag in stream.get("spec", {}).get("tags") or []
                if tag.get("reference") and tag.get("from", {}).get("kind") == "DockerImage"
            }
            if wanted != _references(stream):
                item = {"created": now(), "image": "", "generation": stream["metadata"]["generation"]}
                tags = [{"tag": tag, "items": [item | {"dockerImageReference": name}]} for tag, name in wanted.items()]
                self.set_status(STREAMS, stream, {"dockerImageRepository": "", "tags": tags})


class ImageTriggers(Reconciler):
    """It looks at a DeploymentConfig only after certain changes. Which ones, and how closely, is the bug."""

    watches = (CONFIGS, STREAMS)

    def __init__(self, api: Api, namespace: str, mode: str) -> None:
        super().__init__(api, namespace, mode)
        self._wakes_for_containers = mode in ("fixed", "racy", "shortcut")
        self._trusts_last_triggered = mode not in ("fixed", "racy")
        self._seen: dict[str, str] = {}

    def reconcile(self) -> None:
        for config in self.all(CONFIGS):
            triggers = [trigger for trigger in image_triggers(config) if trigger.get("automatic")]
            streams = [self._stream_of(trigger) for trigger in triggers]
            uid = config["metadata"]["uid"]
            if self._seen.get(uid) != self._noticeable(config, streams):
                self._seen.pop(uid, None)  # a look that loses a write conflict stays owed
                self._seen[uid] = self._noticeable(self._look(config, streams), streams)

    def _stream_of(self, trigger: Object) -> Object:
        source = trigger["from"]
        return self.get(STREAMS, source["name"].partition(":")[0], source.get("namespace")) or {}

    def _noticeable(self, config: Object, streams: list[Object]) -> str:
        definitions = [
            [each.get(key) for key in ("from", "automatic", "containerNames")] for each in image_triggers(config)
        ]
        revisions = [stream.get("metadata", {}).get("resourceVersion") for stream in streams]
        return json.dumps([definitions, revisions, self._wakes_for_containers and containers(config)], sort_keys=True)

    def _look(self, config: Object, streams: list[Object]) -> Object:
        changed = copy.deepcopy(config)
        automatic = [trigger for trigger in image_triggers(changed) if trigger.get("automatic")]
        for trigger, stream in zip(automatic, streams, strict=True):
            last = trigger.get("lastTriggeredImage")
            reference = _references(stream).get(trigger["from"]["name"].partition(":")[2] or "latest") or last
            if not reference:
                return config
            if self._trusts_last_triggered and reference == last:
                continue
            trigger["lastTriggeredImage"] = reference
            for container in containers(changed):
                if container["name"] in trigger.get("containerNames", []):
                    container["image"] = reference
        if changed == config:
            return config
        self.log.append(f"set the images of {config['metadata']['name']}")
        return self.api.call("PUT", CONFIGS.path(self.namespace, config["metadata"]["name"]), changed)
