title: A DaemonSet rollout takes down a healthy pod while another one is already unavailable
description: >-
  The controller replaced old pods that were not ready without counting them against maxUnavailable, and then spent the
  whole allowance on healthy ones. Each attempt to mend a bad rollout cost one more node, until no pod was ready.
links:
  - https://github.com/kubernetes/kubernetes/issues/123232
  - https://github.com/kubernetes/kubernetes/pull/123233
tags: [daemonsets, regression]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  fixed: [">=1.31"]
requires: {no_kubelet: true}
cluster: {nodes: 2}
steps:
  - create: daemonset.yaml
  - id: pods
    request: GET pods
    until: size(self.object.items) == 2 && self.object.items.all(pod, has(pod.spec.nodeName))
  - id: healthy
    patch: (( "pod/" + pods.object.items[0].metadata.name ))
    subresource: status
    with: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  - name: "control: the controller sees one pod that is available and one that is not"
    wait: {get: daemonset/agent, like: {status: {numberAvailable: 1, numberUnavailable: 1}}}
  - patch: daemonset/agent
    with: [{op: replace, path: /spec/template/spec/containers/0/image, value: "registry.invalid/agent:2"}]
outcomes:
  buggy:
    - {get: (( "pod/" + healthy.object.metadata.name )), absent: true}
  fixed:
    - {get: (( "pod/" + healthy.object.metadata.name )), that: "!has(self.metadata.deletionTimestamp)"}
    - {get: daemonset/agent, like: {status: {observedGeneration: 2, updatedNumberScheduled: 1, numberAvailable: 1}}}
