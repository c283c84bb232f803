title: A pod with a scheduling gate has a condition whose lastTransitionTime is null
description: >-
  The API server gives a gated pod a PodScheduled condition when it is created, and left its time unset. Clients that
  expect a timestamp there got null, and nothing showed how long the pod had been held.
links: [https://github.com/kubernetes/kubernetes/pull/122636]
tags: [pods]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.29.4, 1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.27"}
steps:
  - id: gated
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: gated}
      spec:
        schedulingGates: [{name: example.com/wait}]
        containers: [{name: app, image: none.invalid/app}]
  - wait: gated.object.status.conditions[0].reason == "SchedulingGated"
outcomes:
  buggy: gated.object.status.conditions[0].lastTransitionTime == null
  fixed: gated.object.status.conditions[0].lastTransitionTime.matches("^[0-9]{4}-")
