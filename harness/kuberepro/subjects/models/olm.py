"""OLM: the OperatorGroup loop of its `olm` executable, and the InstallPlan loop of its `catalog` executable."""

import base64
import copy
import json
from datetime import UTC, datetime

from kuberepro.kube.api import Api, ApiError, Object
from kuberepro.kube.discovery import Discovery, Resource, UnknownKind
from kuberepro.subjects.models.loop import Reconciler, now

GROUPS = Resource("operators.coreos.com/v1", "OperatorGroup", "operatorgroups", True)
PLANS = Resource("operators.coreos.com/v1alpha1", "InstallPlan", "installplans", True)
ACCOUNTS = Resource("v1", "ServiceAccount", "serviceaccounts", True)
SECRETS = Resource("v1", "Secret", "secrets", True)
ROLES = Resource("rbac.authorization.k8s.io/v1", "Role", "roles", True)
BINDINGS = Resource("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings", True)


class _Failure(Exception):
    pass


class OperatorGroupStatus(Reconciler):
    watches = (GROUPS, ACCOUNTS)

    def reconcile(self) -> None:
        for group in self.all(GROUPS):
            spec = group.get("spec", {})
            status: Object = {"namespaces": spec.get("targetNamespaces") or [""]}
            if name := spec.get("serviceAccountName"):
                if account := self.get(ACCOUNTS, name):
                    identity = {
                        key: account["metadata"][key] for key in ("name", "namespace", "uid", "resourceVersion")
                    }
                    status["serviceAccountRef"] = {"apiVersion": "v1", "kind": "ServiceAccount", **identity}
                else:
                    missing = {
                        "type": "OperatorGroupServiceAccount",
                        "status": "True",
                        "reason": "ServiceAccountNotFound",
                    }
                    status = {"conditions": [missing | {"message": f"ServiceAccount {name} not found"}]}
            if status != {key: value for key, value in group.get("status", {}).items() if key != "lastUpdated"}:
                self.set_status(GROUPS, group, status | {"lastUpdated": now()})


class InstallPlans(Reconciler):
    """Modes: prebug (up to 0.21), buggy (0.22), fixed (0.23 to 0.28), latest. They differ in how a token is found."""

    watches = (PLANS, GROUPS, SECRETS, ROLES, BINDINGS)
    retry_seconds = 60.0

    _permissions: list[str] | None = None

    def reconcile(self) -> None:
        plans = [plan for plan in self.all(PLANS) if plan.get("status", {}).get("plan")]
        failed = [plan for plan in plans if plan["status"].get("phase") == "Failed"]
        permissions = [
            each["metadata"]["resourceVersion"] for kind in (ROLES, BINDINGS, ACCOUNTS) for each in self.all(kind)
        ]
        for plan in failed if permissions != self._permissions else []:
            if "attenuatedServiceAccountRef" in plan["status"]:
                self.set_status(PLANS, plan, plan["status"] | {"phase": "Installing"})
        self._permissions = permissions
        for plan in plans:
            if plan["status"].get("phase") not in ("Complete", "Failed"):
                self.set_status(PLANS, plan, self._advance(copy.deepcopy(plan["status"])))

    def _advance(self, status: Object) -> Object:
        try:
            account = self._account_of_group()
        except _Failure as error:
            return _with_condition(status, "False", reason="InstallCheckFailed", message=str(error))
        if account and account != status.get("attenuatedServiceAccountRef"):
            return status | {"attenuatedServiceAccountRef": account}
        if status.get("phase") != "Installing":
            return status
        status.setdefault("startTime", now())
        try:
            self._install(status["plan"], account)
        except _Failure as error:
            self.log.append(f"failed to execute the plan: {error}")
            if (datetime.now(UTC) - datetime.fromisoformat(status["startTime"])).total_seconds() < self.retry_seconds:
                return status | {"message": f"retrying execution due to error: {error}"}
            status |= {"phase": "Failed", "message": str(error)}
            return _with_condition(status, "False", reason="InstallComponentFailed", message=str(error))
        status.pop("message", None)
        return _with_condition(status | {"phase": "Complete"}, "True")

    def _account_of_group(self) -> Object | None:
        groups = [group for group in self.all(GROUPS) if group.get("status", {}).get("namespaces")]
        if not groups:
            raise _Failure("no operator group found that is managing this namespace")
        if len(groups) > 1:
            raise _Failure(f"more than one operator group(s) are managing this namespace count={len(groups)}")
        name = groups[0].get("spec", {}).get("serviceAccountName")
        reference: Object | None = groups[0]["status"].get("serviceAccountRef")
        if name and not reference:
            group = f"{self.namespace}/{groups[0]['metadata']['name']}"
            raise _Failure(f"please make sure the service account exists. sa={name} operatorgroup={group}")
        return reference if name else None

    def _install(self, steps: list[Object], account: Object | None) -> None:
        api = self.api.authorized_by(f"Bearer {self._token(account['name'])}") if account else self.api
        try:
            for step in steps:
                if step["status"] in ("Unknown", "NotPresent"):
                    step["status"] = self._ensure(api, json.loads(step["resource"]["manifest"]))
        finally:
            if account:
                api.close()

    def _ensure(self, api: Api, manifest: Object) -> str:
        name = manifest["metadata"]["name"]
        try:
            resource = Discovery(self.api).of_kind(manifest["apiVersion"], manifest["kind"])
            created = api.request("POST", resource.path(self.namespace), manifest)
            if created.code == 409:
                api.call("PUT", resource.path(self.namespace, name), manifest)
                return "Present"
            if not created.ok:
                raise ApiError("POST", created)
        except (ApiError, UnknownKind) as error:
            raise _Failure(
                f"error updating {manifest['kind'].lower()}: {name}: {getattr(error, 'message', error)}"
            ) from error
        return "Created"

    def _token(self, name: str) -> str:
        account = self.get(ACCOUNTS, name)
        if not account:
            raise _Failure(f'serviceaccounts "{name}" not found')
        for secret in self._candidates(account, self.all(SECRETS)):
            if _is_token_of(secret, account):
                if token := secret.get("data", {}).get("token"):
                    return base64.b64decode(token).decode()
                where = f"sa={self.namespace}/{name} secret={secret['metadata']['name']}"
                raise _Failure(f"the secret does not have any API token {where}")
            self.log.append(f"skipping secret {secret['metadata']['name']}: not token secret")
        if self.mode == "latest":
            return str(
                self.api.call("POST", ACCOUNTS.path(self.namespace, name, "token"), {"spec": {}})["status"]["token"]
            )
        raise _Failure(f"the service account does not have any API secret sa={self.namespace}/{name}")

    def _candidates(self, account: Object, secrets: list[Object]) -> list[Object]:
        if self.mode == "prebug":
            listed = {reference["name"] for reference in account.get("secrets", [])}
            return [secret for secret in secrets if secret["metadata"]["name"] in listed]
        annotated = [secret for secret in secrets if _annotation(secret, "name") == account["metadata"]["name"]]
        # The bug: each match is remembered by the address of the loop variable, which ends up at the last Secret.
        return [secrets[-1] for _ in annotated] if self.mode == "buggy" else annotated


def _annotation(secret: Object, key: str) -> str | None:
    value: str | None = secret["metadata"].get("annotations", {}).get(f"kubernetes.io/service-account.{key}")
    return value


def _is_token_of(secret: Object, account: Object) -> bool:
    return (
        secret.get("type") == "kubernetes.io/service-account-token"
        and _annotation(secret, "name") == account["metadata"]["name"]
        and _annotation(secret, "uid") in (None, account["metadata"]["uid"])
    )


def _with_condition(status: Object, value: str, **details: str) -> Object:
    condition = {"type": "Installed", "status": value, **details}
    if any(
        {k: v for k, v in each.items() if not k.endswith("Time")} == condition for each in status.get("conditions", [])
    ):
        return status
    return status | {"conditions": [condition | {"lastTransitionTime": now(), "lastUpdateTime": now()}]}
