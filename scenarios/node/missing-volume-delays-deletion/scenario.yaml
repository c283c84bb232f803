title: A pod that waits for a missing ConfigMap takes two minutes to delete
description: >-
  The kubelet waits up to two minutes for a pod's volumes, and a deletion did not interrupt that wait. A pod with a
  mistyped ConfigMap or Secret stayed in Terminating, although it had nothing to stop, and held up the rollout that
  would have corrected it.
links: [https://github.com/kubernetes/kubernetes/pull/117412]
tags: [kubelet, volumes, termination]
proof: {1.25.3: buggy, 1.29.4: fixed}
requires: {pods: true}
timeout: 40s
steps:
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: mistyped}
        spec:
          terminationGracePeriodSeconds: 1
          volumes: [{name: settings, configMap: {name: missing}}]
          containers: &main
            - name: main
              image: busybox
              imagePullPolicy: IfNotPresent
              command: [sh, -c, "trap exit TERM; sleep 600 & wait"]
              volumeMounts: [{name: settings, mountPath: /settings}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: running}
        spec:
          terminationGracePeriodSeconds: 1
          volumes: [{name: settings, configMap: {name: missing, optional: true}}]
          containers: *main
  - wait:
      - {get: events, like: {reason: FailedMount, involvedObject: {name: mistyped}}}
      - {get: pod/running, like: {status: {phase: Running}}}
  - delete: pod/mistyped
  - delete: pod/running
  - name: "control: a running pod that was deleted later is gone"
    wait:
      - {get: pod/running, absent: true}
outcomes:
  buggy:
    - {get: pod/mistyped, that: has(self.metadata.deletionTimestamp), for: 15s}
  fixed:
    - {get: pod/mistyped, absent: true, for: 1s}
