title: The scheduler puts two sidecars that want the same host port on one node
description: >-
  When it checked a node for free host ports, the scheduler looked only at ordinary containers. A sidecar is an init
  container that keeps running and keeps its port, so two pods could be sent to fight over one.
workaround: Keep such pods apart with pod anti-affinity.
links: [https://github.com/kubernetes/kubernetes/pull/132040]
tags: [sidecars]
proof: {1.33.4: buggy, 1.34.0: fixed}
known:
  buggy: [1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4]
  fixed: [">=1.34"]
requires: {kubernetes: ">=1.29", no_kubelet: true}  # sidecars, and a node that nobody else uses
cluster: {nodes: 1}
steps:
  - {id: first, create: pod.yaml}
  - name: "control: the first pod is scheduled"
    wait: {get: (( "pod/" + first.object.metadata.name )), that: has(self.spec.nodeName)}
  - {id: second, create: pod.yaml}
outcomes:
  buggy:
    - {get: (( "pod/" + second.object.metadata.name )), that: "self.spec.nodeName == cluster.nodes[0]"}
  fixed:
    - get: (( "pod/" + second.object.metadata.name ))
      that: self.status.conditions[0].message.contains("didn't have free ports")
