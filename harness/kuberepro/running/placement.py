"""Which cases are planned onto one cluster.

This goes by the files alone. What a case really does is checked as it runs, by the rules in engine/sharing.py.
"""

from collections.abc import Sequence
from dataclasses import replace

from kuberepro.backends.cluster import Backend
from kuberepro.running.case import Case
from kuberepro.scenario import manifests
from kuberepro.scenario.expressions import computed
from kuberepro.scenario.scenario import Scenario

# An object of one of these kinds with a fixed name would be moved to a cluster of its own anyway, so it starts there.
_CLUSTER_SCOPED = {
    "APIService",
    "ClusterRole",
    "ClusterRoleBinding",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PriorityClass",
    "RuntimeClass",
    "StorageClass",
    "ValidatingAdmissionPolicy",
    "ValidatingWebhookConfiguration",
}


def place(case: Case, backend: Backend) -> Case:
    """The case, with the group that it may share a cluster with, or with a cluster for each attempt."""
    scenario, build = case.scenario, case.build
    nodes = scenario.file.cluster.nodes > 0 and not case.spec.kubelet
    group = []
    has_own_crds = case.driver.shared_crds not in ((), scenario.subject.crds)  # those of its version
    if (case.role and not scenario.subject.is_kubernetes) or case.driver.acts_everywhere or has_own_crds:
        group.append(f"{scenario.subject.name} {build.same_as}")
    # With CRDs of its own, a command needs the controller manager restarted, which must not happen beside other cases.
    if ((case.crds or nodes) and _looks_at_every_kind(scenario)) or (case.own_crds and scenario.runs_commands):
        group.append(scenario.name)
    elif case.crds or nodes:
        group.append("custom kinds and nodes")
    # Attempts with the same CRDs have to take turns, which the many attempts of `verify` would wait long for.
    takes_turns = case.role in ("baseline", "candidate") and bool(case.own_crds)
    alone = case.driver.acts_everywhere or takes_turns
    solitary = scenario.exclusive or _has_fixed_cluster_names(scenario) or (alone and backend.starts_clusters)
    return replace(case, spec=replace(case.spec, owner=", ".join(group)), solitary=solitary)


def keep_rival_crds_apart(cases: Sequence[Case]) -> list[Case]:
    """A subject's CRDs stay as long as the cluster, so a case that brings other CRDs of those names goes elsewhere."""
    providers = {
        manifests.name_of(crd): case.scenario.subject.path for case in cases for crd in case.scenario.subject.crds
    }

    def moved(case: Case) -> Case:
        own = case.scenario.subject
        from_subject = {manifests.name_of(crd) for crd in own.crds}
        if all(name in from_subject and providers[name] == own.path for name in case.crds & providers.keys()):
            return case
        return replace(case, spec=replace(case.spec, owner=f"{case.spec.owner}, {case.scenario.name}"))

    return list(map(moved, cases))


def _looks_at_every_kind(scenario: Scenario) -> bool:
    """Whether discovery or OpenAPI could show it its neighbours' CRDs, as they do to any tool that we do not know."""
    return any(step.sees_every_kind for step in scenario.file.all_steps) or bool(scenario.file.requires.apis)


def _has_fixed_cluster_names(scenario: Scenario) -> bool:
    for manifest in scenario.footprint:
        name = manifests.name_of(manifest)
        is_fixed = name and not computed(name) and name != scenario.file.namespace
        if is_fixed and manifest["kind"] in _CLUSTER_SCOPED:
            return True
    return False
