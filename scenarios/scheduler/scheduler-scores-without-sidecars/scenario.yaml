title: The scheduler prefers a node that is full of sidecars to one that has more room
description: >-
  To spread the load, the scheduler ranks nodes by what their pods have requested. That sum took a sidecar for an init
  container that ends before the others start. Nodes with heavy sidecars looked emptier than they were, and drew still
  more pods.
links:
  - https://github.com/kubernetes/kubernetes/issues/127868
  - https://github.com/kubernetes/kubernetes/pull/127878
tags: [sidecars]
proof: {1.31.4: buggy, 1.32.2: fixed}
known:
  fixed: [">=1.32"]
requires: {kubernetes: ">=1.29", no_kubelet: true}  # sidecars, and nodes of a known size
cluster: {nodes: 2}
steps:
  - name: fill three quarters of the first node, half of that with a sidecar
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: meshed}
      spec:
        nodeName: (( cluster.nodes[0] ))
        containers: [{name: app, image: registry.invalid/app, resources: {requests: {cpu: 12, memory: 24Gi}}}]
        initContainers:
          - name: proxy
            image: registry.invalid/proxy
            restartPolicy: Always
            resources: {requests: {cpu: 12, memory: 24Gi}}
  - name: fill a little over half of the second
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: plain}
      spec:
        containers: [{name: app, image: registry.invalid/app, resources: {requests: {cpu: 18, memory: 36Gi}}}]
  - name: "control: that pod fits only on the second node"
    wait: {get: pod/plain, that: "self.spec.nodeName == cluster.nodes[1]"}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: next}
      spec:
        containers: [{name: app, image: registry.invalid/app, resources: {requests: {cpu: 1, memory: 2Gi}}}]
outcomes:
  buggy:
    - {get: pod/next, that: "self.spec.nodeName == cluster.nodes[0]"}
  fixed:
    - {get: pod/next, that: "self.spec.nodeName == cluster.nodes[1]"}
