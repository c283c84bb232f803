title: A DaemonSet that cannot create its pods reports that it wants none
description: >-
  When creating a pod failed, the controller gave up before it wrote the status. The DaemonSet showed zero desired and
  zero ready pods, which looks healthy. Here the pods are refused because their service account does not exist.
links: [https://github.com/kubernetes/kubernetes/pull/112127, https://github.com/kubernetes/kubernetes/pull/113787]
tags: [daemonsets, service-accounts]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.27"]
cluster: {nodes: 1}
steps:
  - create:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec: {serviceAccountName: missing, containers: [{name: agent, image: none.invalid/agent}]}
  - name: the controller has tried more than once, so its first pass is over
    wait:
      get: events
      that: items.exists(e, e.reason == "FailedCreate" && e.count > 1)
outcomes:
  buggy:
    - get: daemonset/agent
      that: self.status.desiredNumberScheduled == 0 && !has(self.status.observedGeneration)
      for: 2s
  fixed:
    - {get: daemonset/agent, like: {status: {observedGeneration: 1, desiredNumberScheduled: 1, numberReady: 0}}}
