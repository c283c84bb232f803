title: Every headless Service draws a warning about a session affinity that nobody set
description: >-
  A warning was added for headless Services that ask for session affinity, which has no effect on them. It also fired
  for the default value, None, so each write of any headless Service printed it, and clients that treat warnings as
  errors failed.
links: [https://github.com/kubernetes/kubernetes/pull/134133]
tags: [regression, services, warnings]
proof: {1.34.0: buggy, 1.34.3: fixed}
known:
  buggy: [1.34.0]
  fixed: [
    1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2,
    1.33.4, 1.34.3,
  ]
requires: {kubernetes: ">=1.19"}
steps:
  - id: headless
    create:
      apiVersion: v1
      kind: Service
      metadata: {name: headless}
      spec: {clusterIP: None, ports: [{port: 80}]}
outcomes:
  buggy: headless.warnings.exists(w, w.contains("SessionAffinity is ignored"))
  fixed: headless.object.spec.sessionAffinity == "None" && headless.warnings == []
