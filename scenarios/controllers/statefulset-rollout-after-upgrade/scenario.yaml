title: Upgrading the control plane from 1.33 to 1.34 restarts every StatefulSet
description: >-
  Up to 1.33 a pod template is serialised with a null creationTimestamp, and from 1.34 without it. The StatefulSet
  controller compared its stored revisions byte for byte, so after the upgrade an untouched StatefulSet matched none of
  them. It got a second revision, which starts a rollout. Only a revision written by the older release shows this.
links: [https://github.com/kubernetes/kubernetes/pull/135017, https://github.com/kubernetes/kubernetes/pull/135087]
tags: [regression, upgrade, statefulsets]
proof: {1.34.0: buggy, 1.34.3: fixed}
known:
  buggy: [1.34.0]
  fixed: [1.33.2, 1.33.4, 1.34.3]
requires: {kubernetes: ">=1.33"}
cluster: {start: 1.33.2}
steps:
  - create:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        serviceName: db
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: db, image: none.invalid/db}]}
  - id: before
    request: GET statefulset/db
    until: has(self.object.status.updateRevision) && self.object.status.replicas == 1
  - upgrade: tested
  - name: change something outside the template, so that the status shows when the new controller has looked
    patch: statefulset/db
    with: {spec: {revisionHistoryLimit: 9}}
  - wait: {get: statefulset/db, like: {status: {observedGeneration: 2}}}
outcomes:
  buggy:
    - get: statefulset/db
      that: self.status.updateRevision != before.object.status.updateRevision
    - {get: controllerrevisions, that: size(items) == 2}
  fixed:
    - get: statefulset/db
      that: self.status.updateRevision == before.object.status.updateRevision
    - {get: controllerrevisions, that: size(items) == 1}
