title: A terminating pod stays Ready although its readiness probe would fail
description: >-
  The kubelet stopped all of a pod's probes soon after the pod began to terminate. A server that fails its readiness
  probe in order to drain was reported Ready to the end, so load balancers that follow that condition went on sending
  it traffic.
links: [https://github.com/kubernetes/kubernetes/pull/110191]
tags: [kubelet, probes, termination, regression]
proof: {1.23.6: buggy, 1.24.3: fixed}
requires: {pods: true}
timeout: 40s
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: server}
      spec:
        terminationGracePeriodSeconds: 300
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            # A buggy kubelet drops the probe in its next round of cleaning, so the server first waits for a few of those.
            command: [sh, -c, "trap 'sleep 7; rm /tmp/ready; echo draining' TERM; touch /tmp/ready; while :; do sleep 0.2; done"]
            readinessProbe: {exec: {command: [ls, /tmp/ready]}, periodSeconds: 1, timeoutSeconds: 10, failureThreshold: 1}
  - wait:
      - {get: pod/server, like: {status: {conditions: [{type: Ready, status: "True"}]}}}
  - delete: pod/server
  - wait:
      - {log: pod/server, that: self.contains("draining")}
outcomes:
  buggy:
    - {get: pod/server, like: {status: {conditions: [{type: Ready, status: "True"}]}}, for: 8s}
  fixed:
    - get: pod/server
      like: {status: {conditions: [{type: Ready, status: "False"}]}}
      that: has(self.status.containerStatuses[0].state.running)
