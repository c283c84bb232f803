title: OLM rewrites an Operator's status without end once it has many components
description: >-
  An Operator's status lists the objects that carry its label. OLM took them from a cache in no fixed order, so
  every pass gave a different list, and writing that list started the next pass.
links:
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2880
tags: [olm]
subject: olm
proof: {0.21.1: buggy, 0.23.0: fixed}
requires: {real_subject: true}
steps:
  - create: {apiVersion: operators.coreos.com/v1, kind: Operator, metadata: {name: churn}}
  # The loop ends when two passes happen to agree. With one kind that takes a second; with three it goes on.
  - create: >-
      (( lists.range(60).map(i, {
      "apiVersion": ["v1", "v1", "rbac.authorization.k8s.io/v1"][i % 3],
      "kind": ["ConfigMap", "ServiceAccount", "Role"][i % 3],
      "metadata": {"name": "part-" + string(i), "labels": {"operators.coreos.com/churn": ""}}}) ))
  - id: listed
    name: "control: OLM lists all 60 components"
    request: GET operator/churn
    until: size(self.object.status.components.refs) == 60
outcomes:
  buggy:
    - {requests: {verb: update, resource: operators/status}, since: listed, that: 'size(items.filter(r, r.code == 200)) > 20'}
    - get: operator/churn
      that: size(self.status.components.refs) == 60 && self.status.components.refs != listed.object.status.components.refs
  fixed:
    - get: operator/churn
      that: self.status.components.refs == listed.object.status.components.refs
      for: 4s
