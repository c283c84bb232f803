title: helm rollback fails on an object that an upgrade left behind
description: >-
  An object annotated helm.sh/resource-policy=keep stays in the cluster when an upgrade drops it from the chart. A
  rollback then meets an object that exists but is not in the current revision, and gives up. The fix shipped in 4.0.5,
  is missing from 4.1, and is back in 4.2.0.
links:
  - https://github.com/helm/helm/issues/13462
  - https://github.com/helm/helm/pull/31412
  - https://github.com/helm/helm/issues/32244
tags: [helm, regression]
subject: helm
proof: {4.1.3: buggy, 4.2.0: fixed}
known:
  buggy: [3.9.0, 3.19.0, 4.0.0, 4.0.4, 4.1.0, 4.1.1, 4.1.3]
  fixed: [4.0.5, 4.2.0]
timeout: 2m
steps:
  - run: helm install demo ./chart --set revision=first
  - {name: "control: the install made the kept ConfigMap", request: GET configmap/kept}
  - run: helm upgrade demo ./chart --set revision=second
  - {name: "control: the upgrade left it there", request: GET configmap/kept}
  - {id: back, run: helm rollback demo 1, may_fail: true}
outcomes:
  buggy:
    # Helm 3 and Helm 4 word the rest of the message differently.
    - that: back.exit == 1 && back.stderr.contains('ConfigMap with the name "kept"')
  fixed:
    - that: back.exit == 0
    - {get: configmap/base, like: {data: {revision: first}}}
    - {get: configmap/kept, like: {data: {revision: first}}}
