"""Removing what a ledger holds, and nothing that has since taken its name."""

import time
from collections.abc import Iterable

from kuberepro.base.waiting import until
from kuberepro.engine.ledger import Created
from kuberepro.kube.api import PATCH_TYPES, Api, Object
from kuberepro.kube.discovery import defined_by

_PATIENCE = 2  # seconds before finalizers are taken off, on a cluster of our own


def delete(api: Api, objects: Iterable[Created], *, dependents_first: bool = False) -> None:
    for each in objects:
        # Foreground deletion needs the garbage collector to know the kind, which for a new CRD takes it half a minute.
        cascade = dependents_first and "namespace" in each.object["metadata"] and "." not in each.path.split("/")[2]
        options = {"preconditions": {"uid": each.uid}, "propagationPolicy": "Foreground" if cascade else "Background"}
        api.request("DELETE", each.path, options)


def wait_until_gone(api: Api, objects: Iterable[Created], timeout: float, *, force: bool) -> list[str]:
    """Describes those that are still there at the timeout."""
    left = dict.fromkeys((each.path, each.uid) for each in objects)
    stuck: list[str] = []
    began = time.monotonic()

    def gone() -> bool:
        stuck.clear()
        for path, uid in list(left):
            response = api.read(path, timeout=5)
            metadata = response.object.get("metadata", {})
            if response.code == 404 or (response.ok and metadata["uid"] != uid):
                del left[path, uid]
            elif not response.ok:
                stuck.append(f"{path} ({response})")
            else:
                stuck.append(f"{path} ({_holding(response.object)})")
                if force and time.monotonic() - began > _PATIENCE:
                    _release(api, path, response.object)
        return not left

    until(gone, timeout, pause=0.05)
    return stuck


def _holding(stored: Object) -> str:
    if "deletionTimestamp" not in stored["metadata"]:
        return "the server did not delete it"
    conditions = stored.get("status", {}).get("conditions") or []
    messages = [each.get("message", "") for each in conditions if each["type"] == "NamespaceFinalizersRemaining"]
    return f"held by finalizers: {', '.join(stored['metadata'].get('finalizers', messages))}"


def _release(api: Api, path: str, stored: Object) -> None:
    paths = [path]
    if resources := defined_by(stored):
        # Its own finalizer must stay, or its objects would come back with the next CRD of this name.
        items = api.read(resources[0].path()).object.get("items", [])
        paths = [resources[0].path(each["metadata"].get("namespace"), each["metadata"]["name"]) for each in items]
    for each in paths:
        api.request("PATCH", each, {"metadata": {"finalizers": None}}, headers={"Content-Type": PATCH_TYPES["merge"]})
