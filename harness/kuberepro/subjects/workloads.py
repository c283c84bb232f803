"""Finds, among a subject's manifests, the Deployments whose place it takes and the Services in front of them."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from kuberepro.base.errors import BadInput, suggestion
from kuberepro.engine.tool_access import Account
from kuberepro.kube.api import Object
from kuberepro.scenario import manifests
from kuberepro.scenario.subject import Subject


@dataclass(frozen=True)
class Workload:
    """The container that a process replaces."""

    deployment: Object
    namespace: str
    container: Object

    @property
    def pod(self) -> Object:
        return dict(self.deployment["spec"]["template"]["spec"])

    @property
    def account(self) -> Account:
        return Account(
            self.namespace, self.pod.get("serviceAccountName") or self.pod.get("serviceAccount") or "default"
        )


class Workloads:
    def __init__(self, subject: Subject, objects: list[Object], default_namespace: str) -> None:
        assert subject.file
        self._subject = subject
        self._objects = objects
        self._default_namespace = default_namespace
        deployments = self._of_kind("Deployment") + self._of_kind("StatefulSet")
        self.replaced = [each for each in deployments if self._is_named(each, subject.file.deployments)]
        self._others = [each for each in deployments if each not in self.replaced]
        if not self.replaced:
            self._check_admin_is_meant(deployments)
        self.by_process = self._assign()

    def _check_admin_is_meant(self, deployments: list[Object]) -> None:
        """With no Deployment to take an account from, it would run as admin, and a missing permission go unseen."""
        subject, file = self._subject, self._subject.file
        assert file
        names = list(map(self._qualified_name, deployments))
        accounts = list(map(manifests.name_of, self._of_kind("ServiceAccount")))
        if file.deployments and (deployments or (accounts and not file.service_account)):
            hint = suggestion(file.deployments[0], names) or f"; they have {', '.join(names) or 'none'}"
            raise BadInput(f"the manifests of {subject.name} have no Deployment {file.deployments[0]}{hint}")
        for deployment in deployments if not file.service_account else ():
            account = Workload(deployment, "", _containers(deployment)[0]).account.name
            if account in accounts:
                raise BadInput(
                    f"{subject.name} would run as cluster admin, although its manifests have a Deployment with an "
                    f"account. In {subject.path}, add 'deployments: {manifests.name_of(deployment)}', "
                    "or name its 'service_account'"
                )

    def namespace_of(self, manifest: Object) -> str:
        return manifests.name_of(manifest, "namespace") or self._default_namespace

    @property
    def namespaces(self) -> set[str]:
        return {self._default_namespace, *map(self.namespace_of, self._objects)}

    def account_of(self, process: str) -> Account | None:
        """Whose rights the process has. None means the admin's."""
        assert self._subject.file
        if not self._subject.file.service_account:
            return self.by_process[process].account if process in self.by_process else None
        namespace, _, name = self._subject.file.service_account.rpartition("/")
        shipped = (
            self.namespace_of(each) for each in self._of_kind("ServiceAccount") if manifests.name_of(each) == name
        )
        return Account(namespace or next(shipped, self._default_namespace), name)

    def is_own_service(self, reference: dict[str, Any]) -> bool:
        """Every Service is taken for the subject's, unless the manifests show that it leads to another Deployment."""
        service = self._service(reference)
        if not service or any(self._selects(service, each) for each in self.replaced):
            return True
        return not self.replaced or not any(self._selects(service, each) for each in self._others)

    def own_hosts(self) -> list[str]:
        """The host names under which the API server could call the subject."""
        services = [
            {"name": manifests.name_of(each), "namespace": self.namespace_of(each)} for each in self._of_kind("Service")
        ]
        if not services:
            return [f"*.{namespace}.svc" for namespace in self.namespaces]
        return [f"{each['name']}.{each['namespace']}.svc" for each in services if self.is_own_service(each)]

    def target_port(self, reference: dict[str, Any]) -> int | None:
        """The container's port that a reference to a Service leads to, if the manifests tell."""
        ports = ((self._service(reference) or {}).get("spec") or {}).get("ports") or []
        wanted = next((each for each in ports if each.get("port") == reference.get("port", 443)), None)
        target = wanted and wanted.get("targetPort", wanted["port"])
        if isinstance(target, int):
            return target
        declared = (port for each in self.by_process.values() for port in each.container.get("ports") or [])
        return next((port["containerPort"] for port in declared if target and port.get("name") == target), None)

    def _assign(self) -> dict[str, Workload]:
        """Gives each process its container: by name, by the program that it starts, or as the only one there is."""
        candidates = [
            Workload(each, self.namespace_of(each), container)
            for each in self.replaced
            for container in _containers(each)
        ]
        if not candidates:
            return {}
        found = {}
        for name, process in self._subject.processes.items():
            names = {name, PurePosixPath(process.executable or name).name}
            matching = [each for each in candidates if names & _names_of(each)]
            if not matching and len(self.replaced) > 1 and len(self._subject.processes) > 1:
                raise BadInput(
                    f"no Deployment of {self._subject.name} is named {name}, or starts a program of that name"
                )
            # A sidecar has its Deployment's name too, so the container's own names come first.
            own = (each for each in matching if names & _container_names(each.container))
            found[name] = next(own, (matching or candidates)[0])
        return found

    def _of_kind(self, kind: str) -> list[Object]:
        return [each for each in self._objects if each["kind"] == kind]

    def _qualified_name(self, manifest: Object) -> str:
        return "/".join(filter(None, (manifests.name_of(manifest, "namespace"), manifests.name_of(manifest))))

    def _is_named(self, deployment: Object, wanted: list[str]) -> bool:
        """One that goes into the case's namespace answers to its name under any namespace."""
        name, namespace = manifests.name_of(deployment), self.namespace_of(deployment)
        pairs = (text.rpartition("/")[::2] for text in wanted)
        return any(
            each == name and (where in ("", namespace) or namespace == self._default_namespace) for where, each in pairs
        )

    def _service(self, reference: dict[str, Any]) -> Object | None:
        wanted = reference.get("namespace") or self._default_namespace, reference.get("name")
        return next(
            (each for each in self._of_kind("Service") if (self.namespace_of(each), manifests.name_of(each)) == wanted),
            None,
        )

    def _selects(self, service: Object, deployment: Object) -> bool:
        selector = (service.get("spec") or {}).get("selector") or {}
        labels = (deployment["spec"]["template"].get("metadata") or {}).get("labels") or {}
        return bool(selector) and selector.items() <= labels.items()


def _containers(deployment: Object) -> list[Object]:
    """Its containers, the main one first."""
    try:
        template = deployment["spec"]["template"]
        annotations = (template.get("metadata") or {}).get("annotations") or {}
        main = annotations.get("kubectl.kubernetes.io/default-container", "manager")
        return sorted(template["spec"]["containers"], key=lambda each: each.get("name") != main)
    except (KeyError, TypeError, AttributeError) as error:
        raise BadInput(f"the Deployment {manifests.name_of(deployment)} has no containers") from error


def _container_names(container: Object) -> set[str]:
    return {
        container.get("name", ""),
        *(PurePosixPath(str(word)).name for word in (container.get("command") or [])[:1]),
    }


def _names_of(workload: Workload) -> set[str]:
    return {manifests.name_of(workload.deployment), *_container_names(workload.container)}
