title: One CEL rule's fieldPath is also put on the errors of later rules
description: >-
  A validation rule can name the field that its error belongs to. Once such a rule had failed, the validator kept its
  path, and reported the failures of the rules after it at that field too.
workaround: Put the rules that have no fieldPath first.
links: [https://github.com/kubernetes/kubernetes/pull/123475]
tags: [crd, cel]
proof: {1.29.4: buggy, 1.30.3: fixed}
known:
  buggy: [1.29.4]
  fixed: [">=1.30"]
requires: {kubernetes: ">=1.28"}  # fieldPath
steps:
  - create: crd.yaml
  - id: sent
    apply: {apiVersion: fieldpath.kuberepro.invalid/v1, kind: Signpost, metadata: {name: test}, spec: {arm: north}}
    may_fail: true
  - name: "control: the first rule is reported at its fieldPath"
    wait: sent.object.details.causes.exists(cause, cause.message.contains("first rule") && cause.field == "spec.arm")
outcomes:
  buggy:
    - that: sent.object.details.causes.exists(cause, cause.message.contains("second rule") && cause.field == "spec.arm")
  fixed:
    - that: sent.object.details.causes.exists(cause, cause.message.contains("second rule") && cause.field == "spec")
