title: Helm conflicts with its own field manager on an object that an upgrade added
description: >-
  An object that first appears in an upgrade was created with a plain request, though Helm 4 otherwise applies on the
  server. The next upgrade that changed it was refused, for a conflict with the manager "helm".
links:
  - https://github.com/helm/helm/issues/31516
  - https://github.com/helm/helm/pull/31518
tags: [helm, apply, regression]
subject: helm
proof: {4.0.0: buggy, 4.0.1: fixed}
known:
  buggy: [4.0.0]
  fixed: [3.9.0, 3.19.0, 4.0.1, 4.1.0, 4.2.0]
requires: {kubernetes: ">=1.18"}  # older servers give a created object no managedFields
timeout: 2m
steps:
  - run: helm install demo ./chart
  - run: helm upgrade demo ./chart --set colour=red
  - {name: "control: the upgrade added the ConfigMap", request: GET configmap/added}
  - {id: change, run: helm upgrade demo ./chart --set colour=blue, may_fail: true}
outcomes:
  buggy:
    - that: change.exit == 1 && change.stderr.contains('conflict with "helm"')
  fixed:
    - that: change.exit == 0
    - {get: configmap/added, like: {data: {colour: blue}}}
