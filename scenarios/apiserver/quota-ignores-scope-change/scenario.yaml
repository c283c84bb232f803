title: A pod that is given a deadline enters a quota's scope without being checked
description: >-
  A quota with the scope Terminating counts the pods that have activeDeadlineSeconds, and that field can be set on an
  existing pod. Admission checked quotas only when a pod was created, so such an update took the quota above its limit.
links: [https://github.com/kubernetes/kubernetes/pull/130060]
tags: [quota, admission]
proof: {1.32.3: buggy, 1.33.2: fixed}
known:
  fixed: [">=1.33"]
steps:
  - create:
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: batch}
      spec: {scopes: [Terminating], hard: {pods: "0"}}
  - name: "control: the quota refuses a new pod that has a deadline"
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: timed}
      spec: {activeDeadlineSeconds: 600, schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
    dry_run: true
    until: self.code == 403 && self.message.contains("exceeded quota")
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: work}
      spec: {schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
  - {id: update, patch: pod/work, with: {spec: {activeDeadlineSeconds: 600}}, may_fail: true}
outcomes:
  buggy: update.code == 200 && update.object.spec.activeDeadlineSeconds == 600
  fixed: 'update.code == 403 && update.message.contains("exceeded quota: batch")'
