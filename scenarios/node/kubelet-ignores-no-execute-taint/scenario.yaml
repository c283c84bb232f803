title: The kubelet starts a pod that does not tolerate its node's NoExecute taint
description: >-
  Only the scheduler and the taint controller looked at taints. A pod that was bound to a tainted node, in a race or by
  its nodeName, began to run and was evicted a moment later. Here the controller manager is stopped, so that the
  kubelet's own decision can be seen.
links: [https://github.com/kubernetes/kubernetes/pull/101218]
tags: [kubelet, admission, taints]
proof: {1.23.6: buggy, 1.24.3: fixed}
requires: {pods: true}
cluster: {nodes: 1, exclusive: true}
timeout: 1m
steps:
  - wait: {get: serviceaccount/default}
  - stop: kube-controller-manager
  - patch: '(( "node/" + cluster.nodes[0] ))'
    with: {metadata: {labels: {closed: "true"}}, spec: {taints: [{key: closed, effect: NoExecute}]}}
  - name: "control: a pod that tolerates the taint runs, and needs the label that came with it"
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: tolerant}
      spec:
        restartPolicy: Never
        automountServiceAccountToken: false
        nodeSelector: {closed: "true"}
        tolerations: [{key: closed, operator: Exists}]
        containers: &main [{name: main, image: busybox, imagePullPolicy: IfNotPresent, command: ["true"]}]
  - wait: {get: pod/tolerant, like: {status: {phase: Succeeded}}}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: intolerant}
      spec: {restartPolicy: Never, automountServiceAccountToken: false, nodeName: "(( cluster.nodes[0] ))", containers: *main}
outcomes:
  buggy: {get: pod/intolerant, like: {status: {phase: Succeeded}}}
  fixed: {get: pod/intolerant, like: {status: {phase: Failed, reason: TaintToleration}}}
