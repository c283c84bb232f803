title: Validation ratcheting does not apply to a custom resource's status
description: >-
  When a schema is tightened, ratcheting lets an update through if the values that are now invalid stay as they are.
  The status subresource lacked it, so one old value blocked every status update of that object.
workaround: Correct or remove the invalid value in the same status update.
links: [https://github.com/kubernetes/kubernetes/pull/129506]
tags: [crd, validation]
proof: {1.32.3: buggy, 1.33.2: fixed}
known:
  buggy: [1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3]
  fixed: [">=1.33"]
requires: {kubernetes: ">=1.28"}
cluster:
  feature_gates: {CRDValidationRatcheting: ">=1.28,<1.30"}
steps:
  - create: crd.yaml
  - apply: {apiVersion: ratcheting.kuberepro.invalid/v1, kind: Winch, metadata: {name: old}, spec: {code: lengthy}}
  - {patch: winch/old, subresource: status, with: {status: {code: lengthy}}}
  - patch: customresourcedefinition/winches.ratcheting.kuberepro.invalid
    with:
      - {op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/code/maxLength, value: 3}
      - {op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/status/properties/code/maxLength, value: 3}
  - name: wait until the tighter schema is enforced
    patch: winch/old
    subresource: status
    with: {status: {code: lengthier}}
    dry_run: true
    until: self.code == 422
  - {name: "control: an update of the spec is ratcheted", patch: winch/old, with: {spec: {note: hello}}}
  - {id: update, patch: winch/old, subresource: status, with: {status: {note: hello}}, may_fail: true}
outcomes:
  buggy:
    - that: 'update.code == 422 && update.message.contains("code: Too long")'
  fixed:
    - like: {update: {code: 200, object: {status: {code: lengthy, note: hello}}}}
