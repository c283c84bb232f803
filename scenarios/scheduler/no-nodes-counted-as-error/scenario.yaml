title: With no nodes, the scheduler counts its attempts as internal errors
description: >-
  A cluster that has been scaled to zero nodes is a normal reason for a pod to wait. The scheduler counted those attempts
  under result="error", which is meant for its own faults, and so set off alerts on its error rate.
links: [https://github.com/kubernetes/kubernetes/pull/90989]
tags: [metrics, pods]
proof: {1.18.2: buggy, 1.18.4: fixed}
requires: {no_kubelet: true}
cluster: {exclusive: true}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {containers: [{name: web, image: none.invalid/web}]}
  - wait: {get: pod/web, that: 'self.status.conditions[0].message.contains("no nodes available")'}
outcomes:
  buggy:
    - metrics: kube-scheduler
      that: items.exists(s, s.name == "scheduler_schedule_attempts_total" && s.labels.result == "error" && s.value > 0.0)
  fixed:
    - metrics: kube-scheduler
      that: >-
        items.filter(s, s.name == "scheduler_schedule_attempts_total" && s.value > 0.0).map(s, s.labels.result)
          == ["unschedulable"]
