title: A container with only a startup probe is Ready before that probe passes
description: >-
  The kubelet took any running container with no readiness probe for ready, and did not ask whether it had started. A
  slow server got traffic from its first second, and a rolling update removed the old pods too early.
workaround: Add a readiness probe.
links: [https://github.com/kubernetes/kubernetes/pull/92196]
tags: [kubelet, probes]
proof: {1.18.4: buggy, 1.18.8: fixed}
requires: {pods: true, kubernetes: ">=1.18"}  # startup probes are on by default
timeout: 40s
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: slow}
      spec:
        terminationGracePeriodSeconds: 1
        containers:
          - name: startup-only
            image: busybox
            imagePullPolicy: IfNotPresent
            command: &idle [sh, -c, "trap exit TERM; sleep 600 & wait"]
            startupProbe: &fails {exec: {command: ["false"]}, periodSeconds: 1, timeoutSeconds: 10, failureThreshold: 600}
          - name: both
            image: busybox
            imagePullPolicy: IfNotPresent
            command: *idle
            startupProbe: *fails
            readinessProbe: {exec: {command: ["true"]}, periodSeconds: 1, timeoutSeconds: 10}
  - wait:
      - {get: pod/slow, that: "self.status.containerStatuses.all(c, has(c.state.running))"}
      - {get: events, like: {reason: Unhealthy, involvedObject: {fieldPath: "spec.containers{startup-only}"}}}
  - name: "control: with a readiness probe too, the container is not ready"
    wait:
      - {get: pod/slow, like: {status: {containerStatuses: [{name: both, started: false, ready: false}]}}}
outcomes:
  buggy: {get: pod/slow, like: {status: {containerStatuses: [{name: startup-only, started: false, ready: true}]}}}
  fixed: {get: pod/slow, like: {status: {containerStatuses: [{name: startup-only, started: false, ready: false}]}}}
