"""How the programs of an attempt reach the cluster, and how we learn of the Secrets that they make."""

import time
from contextlib import ExitStack
from typing import NamedTuple

from kuberepro.base.errors import Inconclusive
from kuberepro.engine.client import Client
from kuberepro.engine.environment import Environment
from kuberepro.engine.fault_proxy import open_proxy
from kuberepro.engine.faults import Faults
from kuberepro.engine.gateway import open_gateway
from kuberepro.engine.secrecy import Secrecy
from kuberepro.engine.tenants import Tenant
from kuberepro.engine.traffic import RequestLog
from kuberepro.kube import kubeconfig
from kuberepro.kube.api import ApiError
from kuberepro.kube.api_request import ApiRequest
from kuberepro.kube.watch import Watch

_TOKEN_SECONDS = 24 * 3600


class Account(NamedTuple):
    """A ServiceAccount."""

    namespace: str
    name: str


def grant(stack: ExitStack, environment: Environment, client: Client, tenant: Tenant) -> kubeconfig.Access:
    """Gives direct access if the audit log will show what the tools do, and otherwise access through our proxy."""
    return _access(stack, environment, client, tenant, tenant.user, None)


def grant_to_subject(
    stack: ExitStack,
    environment: Environment,
    client: Client,
    tenant: Tenant,
    account: Account | None,
    faults: Faults | None,
) -> kubeconfig.Access:
    """Gives the subject an identity of its own, whose requests are recorded. With `faults`, it goes through those."""
    user = f"system:serviceaccount:{account.namespace}:{account.name}" if account else f"{tenant.user}-subject"
    log = None if faults else tenant.subject_requests
    environment.tenants.add_user(user, tenant, log)
    access = _access(stack, environment, client, tenant, f"{tenant.user}-subject", log)
    if account:
        access = access | {"user": {"token": _token_for(client, account)}}
    if faults:
        access = open_proxy(stack, access, environment.folder, faults, tenant.subject_requests)
    client.redactor.learn_value(access["user"].get("token", ""))
    return access


def _access(
    stack: ExitStack, environment: Environment, client: Client, tenant: Tenant, user: str, log: RequestLog | None
) -> kubeconfig.Access:
    def on_answer(method: str, url: str, body: bytes, code: int) -> None:
        tenant.note_answer(method, url, code)
        if log:
            log.add(ApiRequest.of(method, url, body), code, time.time())

    cluster = environment.cluster
    if cluster.access and cluster.audit:
        access = cluster.access | {"user": kubeconfig.user_of(cluster.audit.authority.issue_admin(user))}
    else:
        access = open_gateway(stack, client.api, environment.folder, on_answer)
    for name, credential in access["user"].items():
        if "certificate" not in name:
            client.redactor.learn_value(credential)
    return access


def _token_for(client: Client, account: Account) -> str:
    path = f"/api/v1/namespaces/{account.namespace}/serviceaccounts/{account.name}/token"
    # On a cluster of the user's, only an account that the case has made is ours to use.
    api = client.api if client.api.checks.guard else client.unchecked_api
    response = api.request_when_admitted("POST", path, {"spec": {"expirationSeconds": _TOKEN_SECONDS}})
    if response.code == 404:
        raise Inconclusive(f"there is no ServiceAccount {account.name} in {account.namespace} to run the subject as")
    if not response.ok:
        raise ApiError(f"POST {path}", response)
    return str(response.object["status"]["token"])


def watch_secrets(stack: ExitStack, client: Client, secrecy: Secrecy) -> None:
    """Learns the Secrets in the case's namespace as they come. A tool may make one, print it and delete it."""
    path, api = f"/api/v1/namespaces/{client.namespace}/secrets", client.unchecked_api
    listed = api.read(path)
    secrecy.knows_own_secrets &= listed.ok
    if not listed.ok:
        return
    client.redactor.learn(listed.object)
    since = listed.object["metadata"]["resourceVersion"]
    watch = Watch(api, path, since, lambda _, secret: client.redactor.learn(secret))

    @stack.callback
    def close() -> None:
        secrecy.knows_own_secrets &= watch.alive
        watch.close()
