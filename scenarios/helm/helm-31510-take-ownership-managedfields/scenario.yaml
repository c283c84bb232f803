title: helm install --take-ownership cannot adopt an object under server-side apply
description: >-
  Helm 4 applies on the server by default. When it adopted an existing object, its request carried managedFields, which
  the API server forbids in an apply. The report has a Deployment; a ConfigMap is enough.
links: [https://github.com/helm/helm/issues/31510]
tags: [helm, apply, regression]
subject: helm
proof: {4.0.0: buggy, 4.0.1: fixed}
known:
  buggy: [4.0.0]
  fixed: [3.17.1, 3.19.0, 4.0.1, 4.2.0]
requires: {kubernetes: ">=1.18"}  # older servers give a created object no managedFields
timeout: 2m
steps:
  - create: chart/templates/settings.yaml
  - {id: install, run: helm install demo ./chart --take-ownership, may_fail: true}
  - name: this Helm has the flag
    wait: '!install.stderr.contains("unknown flag: --take-ownership")'
    otherwise: skip
  - {id: stored, request: GET configmap/settings}
outcomes:
  buggy:
    - that: install.exit == 1 && install.stderr.contains("metadata.managedFields must be nil")
  fixed:
    - that: install.exit == 0 && stored.object.metadata.annotations["meta.helm.sh/release-name"] == "demo"
