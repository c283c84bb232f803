title: After a reboot, a pod says Running while it still waits for its sidecar
description: >-
  A pod that loses its sandbox, as in a reboot, initialises again and should be Pending meanwhile. The kubelet took the
  main container of the old sandbox as a sign that the sidecars had started, and left the pod Running. Here a container
  ends the sandbox's process in place of a reboot.
links: [https://github.com/kubernetes/kubernetes/issues/127793, https://github.com/kubernetes/kubernetes/pull/128516]
tags: [kubelet, sidecars, status, restart]
proof: {1.32.3: buggy, 1.33.4: fixed}
requires: {pods: true, kubernetes: ">=1.29"}  # sidecars are on by default
timeout: 1m
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        shareProcessNamespace: true  # process 1 is the sandbox's
        terminationGracePeriodSeconds: 1
        volumes: [{name: state, emptyDir: {}}]
        initContainers:
          - name: sidecar
            image: busybox
            imagePullPolicy: IfNotPresent
            restartPolicy: Always
            command: [sleep, "600"]
            startupProbe: {exec: {command: [test, "!", -e, /state/rebooted]}, periodSeconds: 1, timeoutSeconds: 10, failureThreshold: 600}
            volumeMounts: &state [{name: state, mountPath: /state}]
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "until [ -e /state/rebooted ]; do sleep 0.2; done; sleep 0.5; kill 1; sleep 600"]
            volumeMounts: *state
  - wait:
      - {get: pod/app, like: {status: {conditions: [{type: Ready, status: "True"}]}}}
  - {run: kubectl exec app -c main -- touch /state/rebooted, may_fail: true}
  - name: the sidecar runs again, and has not passed its probe
    wait:
      - get: pod/app
        like: &starting {status: {initContainerStatuses: [{started: false}]}}
        that: has(self.status.initContainerStatuses[0].state.running) && !has(self.status.containerStatuses[0].state.running)
      - {get: events, that: 'items.exists(e, e.reason == "SandboxChanged")'}
outcomes:
  buggy: {get: pod/app, like: *starting, that: self.status.phase == "Running", for: 3s}
  fixed: {get: pod/app, like: *starting, that: self.status.phase == "Pending"}
