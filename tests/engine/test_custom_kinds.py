"""The controller manager knows a new kind before a case relies on that. By itself it would take 30 s or more."""

import pytest

from kuberepro.backends import local
from support.commands import run
from support.files import crd, scenario, write

GADGET = "{id: g, apply: {apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}}"
OWNER = "{apiVersion: example.com/v1, kind: Gadget, name: g, uid: (( g.object.metadata.uid ))}"
CASCADE = f"{GADGET}, {{create: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: c, ownerReferences: [{OWNER}]}}}}}}, {{delete: gadget/g}}"
OUTCOMES = "settle: 3s\noutcomes: {buggy: {get: configmap/c, absent: true}, fixed: {get: configmap/c}}"


@pytest.mark.parametrize(
    "step",
    [
        f"{{create: {crd('Gadget')}}}",
        "{run: [sh, -c, 'kubectl create -f - <crd && kubectl wait --for condition=established crd --all']}",
    ],
)
def test_a_deletion_cascades_also_in_company(step):
    write("scenarios/bug/crd", crd("Gadget"))
    scenario(f"steps: [{step}, {CASCADE}]\n{OUTCOMES}")
    scenario(f"steps: [{{create: {crd('Other')}}}]\noutcomes: {{buggy: ns != '', fixed: ns == ''}}", "neighbour")
    result, _ = run()
    assert (result.observed, "restart of the controller manager" in result.scaffolding[0]) == ("buggy", True)


def test_so_it_does_on_a_warm_cluster_for_a_subjects_kind(warm):
    write("subjects/crds/gadget.json", crd("Gadget"))
    write("subjects/mine.yaml", "kind: controller\ncrds: crds/gadget.json")
    write("controller", "#!/bin/sh\nexec sleep 600")
    scenario(f"subject: mine\nproof: {{../../controller: buggy}}\nsteps: [{CASCADE}]\n{OUTCOMES}")
    assert run()[0].observed == "buggy"


def test_a_quota_counts_a_new_kind():
    quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {count/gadgets.example.com: 0}}}"
    counted = "{get: resourcequota/q, that: has(self.status.used)}"
    steps = f"{{create: {quota}}}, {{create: {crd('Gadget')}}}, {{wait: {counted}, timeout: 5s}}"
    scenario(f"steps: [{steps}]\noutcomes: {{buggy: ns == '', fixed: ns != ''}}")
    assert run()[0].observed == "fixed"


def test_a_bug_in_the_controller_manager_is_not_healed_by_restarting_it(monkeypatch):
    monkeypatch.setattr(local.ControlPlane, "restart_controllers", lambda _: pytest.fail("it was restarted"))
    service = "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 1}]}}"
    scenario(f"steps: [{{create: {service}}}, {{create: {crd('Gadget')}}}, {CASCADE}]\n{OUTCOMES}")
    (result,) = run(k8s="1.34")
    assert (result.observed, result.scaffolding) == ("buggy", [])
