"""The step `upgrade`."""

from pydantic import field_validator

from kuberepro.backends.cluster import TESTED
from kuberepro.base import versions
from kuberepro.kube.capabilities import Capability
from kuberepro.scenario.fields import Text
from kuberepro.scenario.step import Step
from kuberepro.steps.context import Context, StepResult


class Upgrade(Step):
    key = "upgrade"

    upgrade: Text
    """Restarts the control plane on the same etcd, at a version or at `tested`, the case's own. `local` only."""

    @field_validator("upgrade")
    @classmethod
    def _is_a_version(cls, text: str) -> str:
        if text != TESTED:
            versions.parse(text)
        return text

    @property
    def needs(self) -> frozenset[Capability]:
        return frozenset({Capability.UPGRADE})


def perform(step: Upgrade, context: Context) -> StepResult:
    environment = context.sandbox.environment
    environment.upgrade(None if step.upgrade == TESTED else step.upgrade)
    environment.cluster.stopped.clear()
    context.sandbox.variables.set_version(environment.cluster.running_version)
    context.record.detail = f"the server is now {environment.cluster.running_version}"
    return {}
