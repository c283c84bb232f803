title: A pod that is deleted while Pending never reaches a final phase
description: >-
  The kubelet stopped a deleted pod, but left its phase as it was. A Job with a pod failure policy keeps its finalizer
  on a pod until the phase is Failed or Succeeded. A pod that was deleted before its image arrived therefore stayed in
  Terminating, and its Job was stuck. Here a plain finalizer stands for the Job's.
links: [https://github.com/kubernetes/kubernetes/pull/115331]
tags: [kubelet, status, termination, jobs]
proof: {1.25.3: buggy, 1.29.4: fixed}
requires: {pods: true}
timeout: 40s
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: task, finalizers: [example.com/count]}
      spec:
        restartPolicy: Never
        containers: [{name: main, image: none.invalid/task}]
  - wait:
      - get: pod/task
        that: self.status.containerStatuses[0].state.waiting.reason in ["ErrImagePull", "ImagePullBackOff"]
  - delete: pod/task
  - name: the kubelet is done with the pod, and has made its own, final deletion
    wait:
      - {get: pod/task, like: {metadata: {deletionGracePeriodSeconds: 0}}}
outcomes:
  buggy:
    - {get: pod/task, like: {status: {phase: Pending}}, for: 3s}
  fixed:
    - {get: pod/task, like: {status: {phase: Failed}}}
