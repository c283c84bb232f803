title: A preempted pod is given the status of the pod that preempts it
description: >-
  To mark a victim as disrupted, the scheduler added a condition to a copy of the wrong pod's status, and patched the
  victim with that. Where the server refuses the patch, as in the report, the preemption fails. Where it does not, as
  here, the victim takes on the preemptor's QoS class.
links: [https://github.com/kubernetes/kubernetes/pull/126644]
tags: [regression, preemption]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.29.4, 1.30.3]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.31.4,
    1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3,
  ]
requires: {no_kubelet: true}
cluster: {nodes: 1}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: victim}
      spec:
        terminationGracePeriodSeconds: 600
        containers: [{name: app, image: none.invalid/app, ports: [{containerPort: 80, hostPort: 8080}]}]
  - wait: {get: pod/victim, that: has(self.spec.nodeName)}
  - {patch: pod/victim, subresource: status, with: {status: {phase: Running}}}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: preemptor}
      spec:
        priorityClassName: system-cluster-critical
        containers:
          - name: app
            image: none.invalid/app
            ports: [{containerPort: 80, hostPort: 8080}]
            resources: {requests: {cpu: 100m}}
  - wait: {get: pod/victim, that: has(self.metadata.deletionTimestamp)}
outcomes:
  buggy:
    - {get: pod/victim, like: {status: {qosClass: Burstable}}}
  fixed:
    - {get: pod/victim, like: {status: {phase: Running, qosClass: BestEffort}}}
