"""What one attempt at a draft's steps has left: their results, the objects, and the controllers' logs."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kuberepro.base.errors import Inconclusive
from kuberepro.base.waiting import until
from kuberepro.drafting.planning.plan import Plan
from kuberepro.engine.sandbox import Sandbox
from kuberepro.kube import inventory

QUIET = 2  # seconds without a change, after which the controllers are taken to have acted
LONGEST_WAIT = 20

_ALWAYS_CHANGING = ("events", "leases")
_OF_EVERY_NAMESPACE = ("serviceaccounts/default", "configmaps/kube-root-ca.crt")


@dataclass(frozen=True)
class Observation:
    namespace: str
    results: dict[str, dict[str, Any]]  # by the step's id
    objects: dict[str, dict[str, Any]]  # by KIND/NAME, as a check would `get` them
    events: str  # the messages of the warnings
    logs: dict[str, str]


def observe(sandbox: Sandbox, plan: Plan) -> Observation:
    """Raises Relocate if the attempt does not count."""
    listed = _when_quiet(sandbox, QUIET * (3 if plan.runs_pods else 1)) if plan.uses_cluster else {}
    events = [item for name, item in listed.items() if name.startswith("events/") and item.get("type") == "Warning"]
    logs = {}
    for name in sandbox.logs if plan.uses_cluster else ():
        with suppress(Inconclusive):
            logs[name] = sandbox.logs.read(name)
    values = sandbox.variables.current()
    sandbox.tenant.check()
    return Observation(
        namespace=sandbox.namespace,
        results={step.id: values[step.id] for step in plan.steps},
        objects={name: item for name, item in listed.items() if _is_compared(name)},
        events="\n".join(str(each.get("message")) for each in events),
        logs=logs,
    )


def _is_compared(name: str) -> bool:
    return not name.startswith((*_ALWAYS_CHANGING, "secrets/")) and name not in _OF_EVERY_NAMESPACE


def _when_quiet(sandbox: Sandbox, quiet: float) -> dict[str, dict[str, Any]]:
    """The objects of the case's namespace, once they have stopped changing."""
    api, listed = sandbox.client.unchecked_api, {}
    revisions: dict[str, str] = {}
    changed_at = time.monotonic()

    def has_settled() -> bool:
        nonlocal listed, revisions, changed_at
        found = inventory.take(api, sandbox.client.discovery, sandbox.namespace, metadata_only=False)
        listed = {f"{kind.qualified_name}/{item['metadata']['name']}": item for kind, item in found.objects}
        now = {name: item["metadata"].get("resourceVersion", "") for name, item in listed.items() if _is_compared(name)}
        if now != revisions:
            revisions, changed_at = now, time.monotonic()
        return time.monotonic() - changed_at >= quiet

    until(has_settled, LONGEST_WAIT, pause=quiet / 2)
    for name in [each for each in listed if each.startswith("configmaps/")]:  # an inventory has only their metadata
        listed[name] = api.read(f"/api/v1/namespaces/{sandbox.namespace}/{name}").object
    return listed
