"""Deleting what we created, and nothing that has since taken its name."""

import time
from collections.abc import Iterable

from kuberepro.base.waiting import until
from kuberepro.kube.api import PATCH_TYPES, Api, Object
from kuberepro.kube.discovery import defined_by
from kuberepro.kube.tracker import Created

_FINALIZER_TIMEOUT = 2  # seconds before finalizers are taken off, on a cluster of our own

Deletion = tuple[Created, str]  # with its propagation policy


def delete(api: Api, created: Created, policy: str = "Background") -> None:
    options = {"preconditions": {"uid": created.uid}, "propagationPolicy": policy}
    api.request_when_admitted("DELETE", created.path, options)


def wait_until_gone(api: Api, deletions: Iterable[Deletion], timeout: float, *, force: bool) -> list[str]:
    """Describes those that are still there at the timeout. A deletion that did not take is sent again."""
    left = {each.uid: (each, policy) for each, policy in deletions}
    stuck: list[str] = []
    began = time.monotonic()

    def gone() -> bool:
        stuck.clear()
        for each, policy in list(left.values()):
            response = api.read(each.path, timeout=5)
            metadata = response.object.get("metadata", {})
            if response.code == 404 or (response.ok and metadata["uid"] != each.uid):
                del left[each.uid]
            elif not response.ok:
                stuck.append(f"{each.path} ({response})")
            else:
                stuck.append(f"{each.path} ({_holding(response.object)})")
                if "deletionTimestamp" not in metadata:
                    delete(api, each, policy)
                elif force and time.monotonic() - began > _FINALIZER_TIMEOUT:
                    _release(api, each.path, response.object)
        return not left

    until(gone, timeout, pause=lambda: min(0.05 + (time.monotonic() - began) / 20, 1))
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
