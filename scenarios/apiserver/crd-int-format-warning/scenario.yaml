title: "A CRD with format: int32 draws a warning that the format is unrecognized"
description: >-
  1.34 began to warn about schema formats that it does not know, and counted the ordinary integer formats among them.
  Generated CRDs are full of those, so installing one printed warnings about nothing.
links: [https://github.com/kubernetes/kubernetes/pull/133896]
tags: [crd, regression]
proof: {1.34.0: buggy, 1.34.3: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.34.0]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.3, ">=1.34.1",
  ]
steps:
  - {id: sent, create: crd.yaml, dry_run: true}
outcomes:
  buggy:
    - that: sent.warnings.exists(warning, warning.matches("unrecognized format.*int32"))
  fixed:
    - that: sent.object.spec.versions[0].schema.openAPIV3Schema.properties.count.format == "int32"
    - that: sent.warnings == []
