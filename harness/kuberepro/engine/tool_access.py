"""How the programs of an attempt reach the cluster, and how we learn of the Secrets that they make."""

from contextlib import ExitStack

from kuberepro.engine.client import Client
from kuberepro.engine.environment import Environment
from kuberepro.engine.gateway import open_gateway
from kuberepro.engine.secrecy import Secrecy
from kuberepro.engine.tenants import Tenant
from kuberepro.kube import kubeconfig
from kuberepro.kube.watch import Watch


def grant(stack: ExitStack, environment: Environment, client: Client, tenant: Tenant) -> kubeconfig.Access:
    """Gives direct access if the audit log will show what the tools do, and otherwise access through our proxy."""
    cluster = environment.cluster
    if cluster.access and cluster.audit:
        access = cluster.access | {"user": kubeconfig.user_of(cluster.audit.authority.issue_admin(tenant.user))}
    else:
        access = open_gateway(stack, client.api, environment.folder, tenant.note_answer)
    for name, credential in access["user"].items():
        if "certificate" not in name:
            client.redactor.learn_value(credential)
    return access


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
