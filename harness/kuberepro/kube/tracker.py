"""What we have created on a cluster, by UID."""

from dataclasses import dataclass

from kuberepro.kube.api import Api, Object, Response
from kuberepro.kube.discovery import Discovery, UnknownKind
from kuberepro.kube.paths import Target


@dataclass(frozen=True)
class Created:
    path: str
    uid: str
    object: Object


class Tracker:
    """Objects in a namespace that we created are not listed, because they go with it."""

    def __init__(self, api: Api, discovery: Discovery, shared: "Tracker | None" = None) -> None:
        self.created: list[Created] = []
        self._api = api
        self._discovery = discovery
        self._shared = shared  # has what was created for all the cases on the cluster

    def note(self, url: str, response: Response) -> None:
        """Records the object that a request has created, if it did."""
        target = Target.of(url)
        metadata = response.object.get("metadata", {}) if response.code == 201 else {}
        stored = target and "uid" in metadata and not target.subresource and not target.dry_run
        if target and stored and not self.made_namespace(target.namespace):
            self.add(f"{target.collection}/{metadata['name']}", response.object)

    def add(self, path: str, stored: Object) -> None:
        if not self._made(stored["metadata"]["uid"]):
            self.created.append(Created(path, stored["metadata"]["uid"], stored))

    @property
    def names(self) -> list[str]:
        return [each.object["metadata"]["name"] for each in self.created]

    def made_namespace(self, name: str) -> bool:
        return any(each.path == f"/api/v1/namespaces/{name}" for each in self.created)

    def made_crd(self, name: str) -> bool:
        made = any(each.path.endswith(f"/customresourcedefinitions/{name}") for each in self.created)
        return made or bool(self._shared and self._shared.made_crd(name))

    def is_ours(self, stored: Object, depth: int = 5) -> bool:
        """Whether we made it, or a controller made it for something of ours."""
        metadata = stored.get("metadata", {})
        if self._made(metadata.get("uid", "")):
            return True
        for owner in metadata.get("ownerReferences", []) if depth else []:
            try:
                resource = self._discovery.of_kind(owner["apiVersion"], owner["kind"])
            except UnknownKind:
                continue
            found = self._api.read(resource.path(metadata.get("namespace"), owner["name"])).object
            is_owner = found.get("metadata", {}).get("uid") == owner["uid"]
            # An object that is older than its owner was adopted, and not made for it.
            is_younger = is_owner and metadata.get("creationTimestamp", "") >= found["metadata"]["creationTimestamp"]
            if is_younger and self.is_ours(found, depth - 1):
                return True
        return False

    def _made(self, uid: str) -> bool:
        return any(each.uid == uid for each in self.created)
