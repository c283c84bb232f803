title: A StatefulSet with a negative revisionHistoryLimit crashes the controller manager
description: >-
  The API server accepted the negative limit, and the controller used it to cut its list of old revisions. The panic
  ended the whole controller manager, and with it every other controller.
workaround: Set revisionHistoryLimit to 0 or more, or delete the StatefulSet.
links: [https://github.com/kubernetes/kubernetes/pull/129301]
tags: [statefulsets, panic]
proof: {1.31.4: buggy, 1.32.2: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, ">=1.29,<1.29.13", ">=1.30,<1.30.9", ">=1.31,<1.31.5", ">=1.32,<1.32.1",
  ]
  fixed: [
    1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3, ">=1.29.13,<1.30", ">=1.30.9,<1.31", ">=1.31.5,<1.32", ">=1.32.1",
  ]
cluster: {exclusive: true}
steps:
  - id: sent
    create:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        revisionHistoryLimit: -1
        replicas: 0
        serviceName: web
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: registry.invalid/app}]}
    may_fail: true
outcomes:
  buggy:
    - {log: kube-controller-manager, that: self.contains("panic") && self.contains("truncateHistory")}
  fixed:
    - any:
        - that: sent.code == 422 && sent.message.contains("revisionHistoryLimit")
        # The pass that writes this status goes on to cut the history.
        # Buggy builds logged the panic within 0.5 s of the create, with both cores overloaded.
        - {get: statefulset/web, like: {status: {observedGeneration: 1}}, for: 2s}
