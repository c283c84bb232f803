"""The API server as one attempt sees it: with its own namespace and kinds, and without other cases' objects."""

from collections.abc import Mapping

from kuberepro.base.errors import suggestion
from kuberepro.engine.environment import Environment
from kuberepro.engine.tenants import CASE_LABEL, Tenant
from kuberepro.engine.traffic import RequestLog, RequestMatcher
from kuberepro.engine.variables import Variables
from kuberepro.kube.api import Api, Object, Response, with_query
from kuberepro.kube.discovery import Discovery, NoSuchKind, Resource, defined_by
from kuberepro.kube.inventory import IN_EVERY_NAMESPACE, Inventory
from kuberepro.scenario.check import Check
from kuberepro.scenario.expressions import as_text
from kuberepro.scenario.request_filter import RequestFilter


class Client:
    def __init__(self, environment: Environment, tenant: Tenant) -> None:
        self.api = environment.new_api(tenant)  # applies the rules, and records what is created
        self.namespace = tenant.namespace
        self.redactor = self.api.checks.redactor
        self.tracker = self.api.checks.tracker
        self._environment = environment
        self._tenant = tenant
        self._hidden: set[str] = set()
        self._own_resources: list[Resource] = []

    @property
    def discovery(self) -> Discovery:
        return self._environment.discovery

    @property
    def unchecked_api(self) -> Api:
        """For requests of our own, which are known to be harmless."""
        return self._environment.cluster.api

    def list_for_check(self, path: str, query: Mapping[str, str]) -> Response:
        """Lists objects for a caller that applies `sees` to them, which makes more lists safe on a shared cluster."""
        self._tenant.check_filtered_list(with_query(path, query))
        response = self.unchecked_api.read(path, query=query, timeout=10)
        if response.object.get("kind") == "SecretList":
            self.redactor.learn(response.object)
        return response

    def check_reading(self, check: Check, items: list[Object]) -> None:
        """Raises NeedsOwnCluster if the check could tell from these objects that there are other cases."""
        if "message" in f"{check.that} {check.like}" and " nodes are available" in str(items):
            self._tenant.check_no_neighbours_nodes()

    def borrow_namespace(self, held: Inventory) -> None:
        """Keeps what a lent namespace holds out of the checks, where it could pass for the fix's, and from harm."""
        theirs = (item["metadata"] for _, item in held.objects)
        self._hidden |= {each["uid"] for each in theirs if each["name"] not in IN_EVERY_NAMESPACE}
        if self.api.checks.guard:
            self.api.checks.guard.lent = held

    def sees(self, item: Object) -> bool:
        """False for what belongs to another case, or is hidden."""
        metadata = item["metadata"]
        if metadata.get("uid") in self._hidden:
            return False
        if (metadata.get("labels") or {}).get(CASE_LABEL, self._tenant.id) != self._tenant.id:
            return False
        return metadata.get("namespace") == self.namespace or not self._tenant.is_a_neighbours(metadata["name"])

    def note_crd(self, manifest: Object) -> None:
        """Makes the kinds that the case defines win over those of other cases."""
        self._own_resources = defined_by(manifest) + self._own_resources

    def resource(self, name: str) -> Resource:
        own = (resource for resource in self._own_resources if resource.answers_to(name))
        return next(own, None) or self.discovery.named(name)

    def matcher(self, wanted: RequestFilter, variables: Variables) -> RequestMatcher:
        """The filter, ready for use. Raises Inconclusive if the server has no such resource or subresource."""
        texts = (wanted.resource or "", wanted.name or "", wanted.namespace or "")
        resource_text, name, namespace = map(as_text, variables.fill(list(texts)))
        kind, _, subresource = resource_text.partition("/")
        resource = self.resource(kind) if kind else None
        if resource and subresource and subresource not in (known := self.discovery.subresources(resource)):
            raise NoSuchKind(f"{resource.plural} have no subresource '{subresource}'{suggestion(subresource, known)}")
        namespace = variables.fill({"namespace": namespace})["namespace"]  # it may be the one in the report
        return RequestMatcher(tuple(wanted.verb), resource, subresource, name, namespace)

    @property
    def subject_requests(self) -> RequestLog:
        self._environment.tenants.read_audit_log()
        return self._tenant.subject_requests

    def resource_of(self, manifest: Object) -> Resource:
        key = manifest["apiVersion"], manifest["kind"]
        own = (resource for resource in self._own_resources if (resource.api_version, resource.kind) == key)
        return next(own, None) or self.discovery.of_kind(*key)
