title: kubectl drain fails on a pod of an operator's own kind of DaemonSet
description: >-
  Some operators have a kind called DaemonSet in an API group of their own. kubectl drain went by the kind alone, looked
  for the owner among the built-in DaemonSets, and gave up when it was not there. The node could not be drained for an
  upgrade, even with --ignore-daemonsets.
links: [https://github.com/kubernetes/kubernetes/pull/128779]
tags: [eviction, daemonsets]
subject: kubectl
proof: {1.33.4: buggy, 1.34.0: fixed}
requires: {no_kubelet: true}  # a node that nobody else uses
cluster: {nodes: 1}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata:
        name: agent-1
        ownerReferences:  # the garbage collector leaves a pod alone if its owner's API is not served
          - apiVersion: fleet.kuberepro.invalid/v1
            kind: DaemonSet
            name: agent
            uid: 00000000-0000-4000-8000-000000000001
            controller: true
      spec:
        nodeName: (( cluster.nodes[0] ))
        terminationGracePeriodSeconds: 0
        containers: [{name: app, image: registry.invalid/agent}]
  - {id: drain, run: [kubectl, drain, "(( cluster.nodes[0] ))", --ignore-daemonsets], may_fail: true}
  - name: this kubectl lacks an older defect, which passed over the pod and hid the error
    wait: drain.exit != 0 || drain.stdout.contains("agent-1")
    otherwise: skip
outcomes:
  buggy:
    - that: drain.exit == 1 && drain.stderr.contains('daemonsets.apps "agent" not found')
    - {get: pod/agent-1}
  fixed:
    - that: drain.exit == 0 && drain.stdout.contains("pod/agent-1 evicted")
    - {get: pod/agent-1, absent: true}
