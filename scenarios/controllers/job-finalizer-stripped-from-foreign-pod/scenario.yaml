title: The Job controller takes its finalizer off pods that something else controls
description: >-
  The controller removes its tracking finalizer from pods whose Job is gone. It treated a pod controlled by any other
  kind as such an orphan, so another controller that tracks pods with the same finalizer lost them before counting them.
links: [https://github.com/kubernetes/kubernetes/pull/124798]
tags: [jobs]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.23.6"}  # older controllers do not let even a real orphan go
steps:
  - {id: owner, create: {apiVersion: v1, kind: ConfigMap, metadata: {name: owner}}}
  - create:
      - apiVersion: v1
        kind: Pod
        metadata:
          name: foreign
          finalizers: [batch.kubernetes.io/job-tracking]
          ownerReferences:
            - {apiVersion: v1, kind: ConfigMap, name: owner, uid: (( owner.object.metadata.uid )), controller: true}
        spec: {schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
      - apiVersion: v1
        kind: Pod
        metadata: {name: twin, finalizers: [batch.kubernetes.io/job-tracking]}
        spec: {schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
  - delete: [pod/foreign, pod/twin]
  - {name: "control: a real orphan, deleted later, is let go", wait: {get: pod/twin, absent: true}}
  # The watching is a step so that the pod can be let go afterwards. Otherwise its namespace could never be deleted.
  # Buggy builds showed it gone within 0.9 s of the twin, with both cores overloaded.
  - name: watch the foreign pod
    wait: {any: [{get: pod/foreign, absent: true}, {get: pod/foreign, for: 2s}]}
  - {id: seen, request: GET pod/foreign, may_fail: true}
  - {when: seen.code == 200, patch: pod/foreign, with: {metadata: {finalizers: null}}}
outcomes:
  buggy:
    - that: seen.code == 404
  fixed:
    - that: seen.object.metadata.finalizers == ["batch.kubernetes.io/job-tracking"]
    - that: has(seen.object.metadata.deletionTimestamp)
