"""What a case has stored is in effect before its next request."""

import pytest

from support.commands import run
from support.files import scenario, write

QUOTA = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {configmaps: '0'}}}"
POLICY = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}
  validations: [{expression: 'object.metadata.name != "good"'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: p}
spec: {policyName: p, validationActions: [Deny]}
"""
CREATE = "{id: r, may_fail: true, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: good}}}"
OUTCOMES = "outcomes: {buggy: r.code != 201, fixed: r.code == 201}"


@pytest.mark.parametrize(("manifest", "repeat"), [(QUOTA, 20), (POLICY, 1)], ids=["quota", "policy"])
def test_a_build_that_refuses_good_objects_is_never_fixed(manifest, repeat):
    folder = scenario(f"subject: manifest\nproof: {{old.yaml: buggy}}\nsteps: [{CREATE}]\n{OUTCOMES}")
    write(folder / "old.yaml", manifest)
    assert [(each.status, each.observed) for each in run(k8s="1.34", repeat=repeat)] == [("passed", "buggy")]


def test_nor_is_a_policy_that_a_tool_wrote():
    write(scenario(f"steps: [{{run: kubectl create -f policy.yaml}}, {CREATE}]\n{OUTCOMES}") / "policy.yaml", POLICY)
    assert [each.observed for each in run(k8s="1.34")] == ["buggy"]
