title: A slow preStop hook doubles a pod's grace period
description: >-
  The time that a preStop hook takes is meant to count against the grace period. The kubelet subtracted it, and then
  replaced the result with the whole period again. A pod whose hook hung took twice as long to stop as it had declared,
  and so did every drain and rollout that waited for it.
links: [https://github.com/kubernetes/kubernetes/issues/115817, https://github.com/kubernetes/kubernetes/pull/115835]
tags: [kubelet, hooks, termination, regression]
proof: {1.25.3: buggy, 1.29.4: fixed}
requires: {pods: true}
timeout: 1m
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: server}
      spec:
        terminationGracePeriodSeconds: 7
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            # Tells its client of TERM, and again if it is still alive 5 s later. With its period used up, it is owed 2 s.
            command:
              - sh
              - -c
              - |
                cat > /tmp/tell <<'END'
                echo connected
                until [ -e /tmp/term ]; do sleep 0.1; done
                test -e /tmp/hook && echo hook
                echo term
                sleep 5
                echo overdue
                END
                trap 'touch /tmp/term' TERM
                nc -ll -p 8080 -e sh /tmp/tell &
                while :; do sleep 600 & wait; done
            lifecycle: {preStop: {exec: {command: [sh, -c, "touch /tmp/hook; sleep 600"]}}}
  - id: server
    request: GET pod/server
    until: object.status.containerStatuses[0].ready && has(object.status.podIP)
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: client}
      spec:
        restartPolicy: Never
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            env: [{name: SERVER, value: (( server.object.status.podIP ))}]
            command: [sh, -c, "until nc $SERVER 8080 -e sh -c 'while read -r line; do echo $line > /proc/1/fd/1; done'; do sleep 0.2; done; echo closed"]
  - wait:
      - {log: pod/client, that: self.contains("connected")}
  - delete: pod/server
outcomes:
  buggy: {log: pod/client, that: self.contains("hook\nterm\noverdue\n")}
  fixed: {log: pod/client, that: self.contains("hook\nterm\nclosed\n")}
