title: A pod's address briefly vanishes from its status when the pod finishes
description: >-
  Once the kubelet had stopped a finished pod's sandbox, it wrote a status with no address, and put the address back in a
  later one. A controller that indexes pods by address saw the pod end without one, and could not clean up its entry.
links: [https://github.com/kubernetes/kubernetes/issues/125370, https://github.com/kubernetes/kubernetes/pull/125404]
tags: [kubelet, status, regression]
proof: {1.30.3: buggy, 1.31.4: fixed}
requires: {pods: true}
# A busy kubelet sends only the newest of a pod's statuses, and so can hide the bug. Hence no neighbours, and three tries.
cluster: {exclusive: true}
timeout: 40s
steps:
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: one}
        spec: &task
          restartPolicy: Never
          terminationGracePeriodSeconds: 1
          containers:
            - name: main
              image: busybox
              imagePullPolicy: IfNotPresent
              command: [sh, -c, "until [ -e /quit ]; do sleep 0.2; done; sleep 0.5"]
      - {apiVersion: v1, kind: Pod, metadata: {name: two}, spec: *task}
      - {apiVersion: v1, kind: Pod, metadata: {name: three}, spec: *task}
  - wait:
      - {get: pods, that: 'size(items) == 3 && items.all(p, p.status.phase == "Running" && has(p.status.podIP))'}
  - {id: finish, run: kubectl exec one -- touch /quit}
  - wait: {get: pod/one, like: &done {status: {phase: Succeeded}}}
  - run: kubectl exec two -- touch /quit
  - wait: {get: pod/two, like: *done}
  - run: kubectl exec three -- touch /quit
  - wait: {get: pod/three, like: *done}
outcomes:
  buggy:
    - {get: pods, that: "items.exists(p, !has(p.status.podIP))", ever: finish}
  fixed:
    - {get: pods, that: "size(items) == 3 && items.all(p, has(p.status.podIP))", always: finish, for: 2s}
