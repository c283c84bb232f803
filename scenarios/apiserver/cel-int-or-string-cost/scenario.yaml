title: A cheap CEL rule on an int-or-string field is refused as too expensive
description: >-
  The cost estimate ignored maxLength on an int-or-string field, and assumed a string as long as a whole request. A
  regular expression over a short list of short values then went far over the budget, and the CRD was refused.
links: [https://github.com/kubernetes/kubernetes/pull/132837]
tags: [crd, cel]
proof: {1.33.4: buggy, 1.34.0: fixed}
known:
  buggy: [1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4]
  fixed: [1.23.5, 1.23.6, ">=1.34"]
requires: {kubernetes: ">=1.23"}
cluster:
  feature_gates: {CustomResourceValidationExpressions: ">=1.23,<1.25"}
steps:
  - {id: sent, create: crd.yaml, dry_run: true, may_fail: true}
outcomes:
  buggy:
    - that: sent.code == 422 && sent.message.matches("cost.*exceed")
  fixed:
    # A server without CEL drops the rule, and answers 201 too.
    - that: >-
        sent.code == 201
        && "x-kubernetes-validations" in sent.object.spec.versions[0].schema.openAPIV3Schema.properties.shares.items
