title: A CRD is refused as too costly when a rule iterates over the result of map()
description: >-
  The cost estimator lost the size of a list once it had passed through map(), and took the result to be unbounded. A
  rule such as self.map(...).exists(...) went over the budget even on a list of at most ten numbers.
links: [https://github.com/kubernetes/kubernetes/pull/123562]
tags: [crds, cel]
proof: {1.29.4: buggy, 1.30.3: fixed}
known:
  buggy: [1.25.3, 1.29.4]
  fixed: [">=1.30"]
requires: {kubernetes: ">=1.25"}
steps:
  - name: "control: the same test without map() is within the budget"
    create: crd.yaml
  - id: mapped
    patch: customresourcedefinition/tallies.mapcost.example.com
    with:
      - op: replace
        path: /spec/versions/0/schema/openAPIV3Schema/properties/counts/x-kubernetes-validations/0/rule
        value: self.map(n, n * 2).exists(n, n == 4)
    may_fail: true
outcomes:
  buggy: mapped.code == 422 && mapped.message.contains("estimated rule cost exceeds budget")
  fixed: mapped.code == 200 && mapped.body.contains("self.map(n, n * 2)")
