title: A restarted container is not given its startup probe
description: >-
  The kubelet ended a startup probe's worker for good once the probe had passed. A restarted container then counted as
  started from its first moment. Its liveness probe began at once, and could kill a slow server over and over.
links: [https://github.com/kubernetes/kubernetes/issues/101064, https://github.com/kubernetes/kubernetes/pull/101093]
tags: [kubelet, probes, regression]
proof: {1.21.0: buggy, 1.21.2: fixed}
requires: {pods: true, kubernetes: ">=1.18"}  # startup probes are on by default
timeout: 40s
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        terminationGracePeriodSeconds: 1
        volumes: [{name: state, emptyDir: {}}]
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            # The first container starts at once, and exits a few probe periods after it is told to. The second never starts.
            command:
              - sh
              - -c
              - |
                trap exit TERM
                if [ -e /state/quit ]; then sleep 600 & wait; fi
                touch /tmp/up
                until [ -e /state/quit ]; do sleep 0.2; done
                sleep 3
            startupProbe:
              exec: {command: [sh, -c, "test ! -e /state/quit || test -e /tmp/up || { echo second container; exit 1; }"]}
              periodSeconds: 1
              timeoutSeconds: 10
              failureThreshold: 600
            volumeMounts: [{name: state, mountPath: /state}]
  - name: "control: the first container passes its probe"
    wait:
      - {get: pod/app, like: {status: {containerStatuses: [{restartCount: 0, started: true}]}}}
  - run: kubectl exec app -- touch /state/quit
outcomes:
  buggy:
    - {get: pod/app, like: {status: {containerStatuses: [{restartCount: 1, started: true}]}}}
  fixed:
    - {get: pod/app, like: {status: {containerStatuses: [{restartCount: 1, started: false}]}}}
    - {get: events, that: 'items.exists(e, e.message.startsWith("Startup probe failed: second container"))'}
