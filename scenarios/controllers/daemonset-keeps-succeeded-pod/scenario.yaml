title: A DaemonSet never replaces a pod that has ended as Succeeded
description: >-
  A daemon that exits cleanly when its node shuts down can leave its pod in the phase Succeeded. The controller replaced
  only Failed pods, so it took this one for the node's daemon, and the node went without one.
links: [https://github.com/kubernetes/kubernetes/pull/117073]
tags: [daemonsets]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  fixed: [">=1.27"]
requires: {no_kubelet: true}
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
          spec: {containers: [{name: app, image: registry.invalid/agent}]}
  - {id: pods, request: GET pods, until: "size(self.object.items) == 1 && has(self.object.items[0].spec.nodeName)"}
  - id: old
    patch: (( "pod/" + pods.object.items[0].metadata.name ))
    subresource: status
    with: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  - wait: {get: daemonset/agent, like: {status: {numberReady: 1}}}
  - patch: (( "pod/" + old.object.metadata.name ))
    subresource: status
    with: {status: {phase: Succeeded, conditions: [{type: Ready, status: "False"}]}}
  - name: "control: the controller sees that the pod has ended"
    wait: {get: daemonset/agent, like: {status: {numberReady: 0}}}
outcomes:
  buggy:
    # The pass that writes the status has already deleted what it means to replace.
    - {get: pods, that: "size(items) == 1 && items[0].metadata.uid == old.object.metadata.uid", for: 2s}
  fixed:
    - {get: pods, that: "size(items) == 1 && items[0].metadata.uid != old.object.metadata.uid"}
