title: A pod's address briefly vanishes from its status when the pod finishes
description: >-
  Once the kubelet had stopped a finished pod's sandbox, it wrote a status with no address, and put the address back in a
  later one. A controller that indexes pods by address saw the pod end without one, and could not clean up its entry.
links: [https://github.com/kubernetes/kubernetes/issues/125370, https://github.com/kubernetes/kubernetes/pull/125404]
tags: [kubelet, status, regression]
proof: {1.30.3: buggy, 1.31.4: fixed}
requires: {pods: true}
timeout: 40s
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: task}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "until [ -e /quit ]; do sleep 0.2; done; sleep 0.5"]
  - wait:
      - {get: pod/task, that: self.status.phase == "Running" && has(self.status.podIP)}
  - {id: finish, run: kubectl exec task -- touch /quit}
  - wait:
      - {get: pod/task, like: {status: {phase: Succeeded}}}
outcomes:
  buggy:
    - {get: pod/task, that: "!has(self.status.podIP)", ever: finish}
  fixed:
    - {get: pod/task, that: has(self.status.podIP), always: finish, for: 3s}
