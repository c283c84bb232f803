title: The built-in edit role does not allow Leases
description: >-
  Leader election moved from ConfigMaps to Leases, which the edit role did not cover. A namespace's editor could run
  the old kind of election and not the new. This is closer to a missing feature than to a defect.
workaround: Grant access to leases.coordination.k8s.io with a Role of your own.
links: [https://github.com/kubernetes/kubernetes/pull/111472]
tags: [rbac, behaviour-change]
proof: {1.24.3: buggy, 1.25.3: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3]
  fixed: [">=1.25"]
steps:
  - create:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: editor}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
      subjects: [{kind: User, name: editor}]
  - name: "control: the editor may create a ConfigMap"
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: leader}}
    as: editor
    until: self.code == 201
  - id: lease
    create: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}}
    as: editor
    may_fail: true
outcomes:
  buggy:
    - that: lease.code == 403 && lease.message.contains('cannot create resource "leases"')
  fixed:
    - that: lease.code == 201
