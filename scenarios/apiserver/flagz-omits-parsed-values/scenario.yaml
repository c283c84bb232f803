title: The API server's /flagz page leaves out values that it was started with
description: >-
  The page showed flags that had never been parsed. It exists only when a feature gate turns it on, and yet its
  feature-gates line was empty.
links: [https://github.com/kubernetes/kubernetes/pull/130332]
tags: [observability]
proof: {1.32.2: buggy, 1.32.3: fixed}
known:
  buggy: [1.32.2]
  fixed: [1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3]
requires: {kubernetes: ">=1.32"}
cluster:
  feature_gates: {ComponentFlagz: ">=1.32"}
steps:
  - {id: page, request: {path: /flagz, headers: {Accept: text/plain}}}
outcomes:
  # The page picks its separator at random, to discourage parsing.
  buggy:
    - that: page.body.matches("(?m)^feature-gates[:= ]*$")
  fixed:
    - that: page.body.matches("(?m)^feature-gates.*ComponentFlagz=true")
