title: After a rollback, a Deployment's history drops the last good revision and keeps the bad one
description: >-
  A rollback reuses an old ReplicaSet as the newest revision. The controller trimmed the history by age of creation, so
  the next rollout deleted the revision that had just been running, and kubectl rollout undo led to the broken one.
links: [https://github.com/kubernetes/kubernetes/pull/97407]
tags: [deployments]
proof: {1.20.3: buggy, 1.21.0: fixed}
known:
  fixed: [">=1.21"]
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 0
        revisionHistoryLimit: 1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web, release: good}}
          spec: {containers: [{name: app, image: registry.invalid/app}]}
  - {id: first, request: GET replicasets, until: size(self.object.items) == 1}
  - name: wait for the server's next second, so that the ReplicaSets differ in age
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: clock}}
    dry_run: true
    until: self.object.metadata.creationTimestamp > first.object.items[0].metadata.creationTimestamp
  - {patch: deployment/web, with: {spec: {template: {metadata: {labels: {release: bad}}}}}}
  - wait: {get: deployment/web, like: {metadata: {annotations: {deployment.kubernetes.io/revision: "2"}}}}
  - {name: roll back, patch: deployment/web, with: {spec: {template: {metadata: {labels: {release: good}}}}}}
  - wait: {get: deployment/web, like: {metadata: {annotations: {deployment.kubernetes.io/revision: "3"}}}}
  - {patch: deployment/web, with: {spec: {template: {metadata: {labels: {release: next}}}}}}
outcomes:
  buggy:
    - {get: replicasets, that: 'items.map(set, set.metadata.labels.release).sort() == ["bad", "next"]'}
  fixed:
    - {get: replicasets, that: 'items.map(set, set.metadata.labels.release).sort() == ["good", "next"]'}
