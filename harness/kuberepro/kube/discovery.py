"""From the names people use for kinds to URL paths."""

import threading
from dataclasses import dataclass
from urllib.parse import quote

from kuberepro.base.errors import Inconclusive, Outage, Refused, suggestion
from kuberepro.kube.api import Api, ApiError, Object

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json"


class UnknownKind(Inconclusive):
    """A kind was not found."""


class NoSuchKind(Refused, UnknownKind):
    """The server does not have the kind."""


class KindUnavailable(Outage, UnknownKind):
    """The kind was not found, but an aggregated API that might have it is down."""


@dataclass(frozen=True)
class Resource:
    api_version: str
    kind: str
    plural: str
    namespaced: bool
    aliases: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def qualified_name(self) -> str:
        """Such as `pods` or `deployments.apps`."""
        return f"{self.plural}.{self.group}" if self.group else self.plural

    def path(self, namespace: str | None = None, name: str = "", subresource: str | None = None) -> str:
        scope = ["namespaces", namespace] if self.namespaced and namespace else []
        parts = [quote(part, safe=":") for part in (*scope, self.plural, name, subresource) if part]
        return "/".join([root(self.api_version), *parts])

    def answers_to(self, text: str) -> bool:
        """Whether `text` is NAME, NAME.GROUP or NAME.VERSION.GROUP for this resource, as kubectl reads them."""
        name, _, rest = text.lower().partition(".")
        version = self.api_version.rpartition("/")[2]
        names = (self.kind.lower(), self.plural, *self.aliases)
        return name in names and rest in ("", self.group, f"{version}.{self.group}")


def root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


def defined_by(manifest: Object) -> list[Resource]:
    """The resources that a CRD serves, its storage version first. None for a malformed CRD, or any other object."""
    if manifest.get("kind") != "CustomResourceDefinition":
        return []
    try:
        spec, names = manifest["spec"], manifest["spec"]["names"]
        versions = spec.get("versions") or [{"name": spec["version"], "served": True}]
        aliases = (names.get("singular", ""), *names.get("shortNames", ()))
        namespaced = spec.get("scope") != "Cluster"
        return [
            Resource(f"{spec['group']}/{each['name']}", names["kind"], names["plural"], namespaced, aliases)
            for each in sorted(versions, key=lambda each: not each.get("storage"))
            if each.get("served")
        ]
    except (KeyError, TypeError, AttributeError):
        return []


class Discovery:
    """Remembers what it found, and asks the server again for anything else."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._known: dict[str, list[Resource]] = {}
        self.down: set[str] = set()  # aggregated APIs whose kinds are unknown, as their server does not answer
        self._order: list[str] = []
        self._lock = threading.Lock()

    def of_kind(self, api_version: str, kind: str) -> Resource:
        for fresh in (False, True):
            for resource in self.served(api_version, fresh=fresh):
                if resource.kind == kind:
                    return resource
        kinds = [resource.kind for resource in self.served(api_version)]
        error = KindUnavailable if api_version in self.down else NoSuchKind
        raise error(f"the server has no kind {kind} in {api_version}{suggestion(kind, kinds)}")

    def named(self, text: str) -> Resource:
        """Where several groups have the name, the server's order decides, as it does for kubectl."""
        for fresh in (False, True):
            for api_version in ["v1", *(self._refresh() if fresh else self._order)]:
                for resource in self.served(api_version):
                    if resource.answers_to(text):
                        return resource
        names = [each.kind.lower() for api_version in ["v1", *self._order] for each in self.served(api_version)]
        error = KindUnavailable if self.down else NoSuchKind
        raise error(f"the server has no kind '{text}'{suggestion(text, names)}")

    def everything(self) -> list[Resource]:
        """Each resource that the server has now, in its preferred version."""
        found: dict[str, Resource] = {}
        for api_version in ["v1", *self._refresh()]:
            for resource in self.served(api_version):
                found.setdefault(resource.qualified_name, resource)
        return list(found.values())

    def serves(self, api: str) -> bool:
        """`api` is GROUP, GROUP/VERSION, GROUP/VERSION/KIND, or a resource such as `cronjobs.batch`."""
        api_version, _, kind = api.rpartition("/")
        try:
            if kind[:1].isupper() and api_version:
                return any(each.kind == kind for each in self.served(api_version, fresh=True))
            if api_version or api == "v1":
                return bool(self.served(api, fresh=True))
            return self._api.get(f"/apis/{api}") is not None or bool(self.named(api))
        except UnknownKind:
            return False

    def served(self, api_version: str, *, fresh: bool = False) -> list[Resource]:
        known = None if fresh else self._known.get(api_version)
        if known is None:
            response = self._api.read(root(api_version))
            # 503 is an aggregated API whose server is down, which must not hide the other groups.
            if not response.ok and response.code not in (404, 503):
                raise ApiError(f"GET {root(api_version)}", response)
            (self.down.add if response.code == 503 else self.down.discard)(api_version)
            known = self._known[api_version] = [
                Resource(api_version, each["kind"], each["name"], each["namespaced"], _aliases(each, "singularName"))
                for each in response.object.get("resources") or []
                if "/" not in each["name"]
            ]
        return known

    def subresources(self, resource: Resource) -> list[str]:
        names = (each["name"] for each in self._api.call("GET", root(resource.api_version))["resources"])
        return [name.partition("/")[2] for name in names if name.startswith(f"{resource.plural}/")]

    def lists(self, resource: Resource) -> bool:
        """Whether a client that starts now would find it. Discovery lags behind a new CRD."""
        listed = resource.api_version in self._refresh()
        return listed and all(
            any(each.plural == resource.plural for each in self.served(resource.api_version, fresh=fresh))
            for fresh in (False, True)
        )

    def forget_everything(self) -> None:
        with self._lock:
            self._known, self._order = {}, []

    def forget(self, group: str) -> None:
        with self._lock:
            self._order = [each for each in self._order if each.rpartition("/")[0] != group]
            for api_version in [each for each in self._known.copy() if each.rpartition("/")[0] == group]:
                self._known.pop(api_version, None)

    def _refresh(self) -> list[str]:
        response = self._api.read("/apis", headers={"Accept": _AGGREGATED})
        if not response.ok:
            raise ApiError("GET /apis", response)
        order = []
        with self._lock:
            for group in response.object.get("items", []):  # one request tells all, from 1.30
                for version in group.get("versions", []):
                    order.append(api_version := f"{group['metadata']['name']}/{version['version']}")
                    (self.down.add if version.get("freshness") == "Stale" else self.down.discard)(api_version)
                    self._known[api_version] = [
                        Resource(
                            api_version,
                            each["responseKind"]["kind"],
                            each["resource"],
                            each["scope"] == "Namespaced",
                            _aliases(each, "singularResource"),
                        )
                        for each in version.get("resources", [])
                        if each.get("responseKind")
                    ]
            for group in response.object.get("groups", []):
                order += [version["groupVersion"] for version in group["versions"]]
                if "." in group["name"] and not group["name"].endswith(".k8s.io"):  # CRDs come and go
                    for version in group["versions"]:
                        self._known.pop(version["groupVersion"], None)
            self._order = order
            self.down.intersection_update(order)
        return order


def _aliases(entry: Object, singular: str) -> tuple[str, ...]:
    return (entry.get(singular, ""), *(entry.get("shortNames") or ()))
