title: helm upgrade leaves an object behind when its replacement has the same kind in another API group
description: >-
  Helm compared objects by name, namespace and kind, and ignored the group. When a chart moved to an operator's new API
  group, Helm took the new object for the old one, and the old one stayed in the cluster with no release to remove it.
links:
  - https://github.com/helm/helm/issues/13582
  - https://github.com/helm/helm/pull/13583
tags: [helm, crd, upgrade]
subject: helm
proof: {3.16.4: buggy, 3.17.1: fixed}
timeout: 2m
steps:
  - create: crds.yaml
  - run: helm install demo ./chart --set group=old
  - {name: "control: the install made the old object", request: GET sluices.old.kuberepro.invalid/main}
  - run: helm upgrade demo ./chart --set group=new
  - {name: "control: the upgrade made the new one", request: GET sluices.new.kuberepro.invalid/main}
  - {id: old, request: GET sluices.old.kuberepro.invalid/main, may_fail: true}
outcomes:
  buggy: old.code == 200 && !has(old.object.metadata.deletionTimestamp)
  fixed: old.code == 404 && old.object.details.name == "main"
