title: A force-deleted pod goes on running for its whole grace period
description: >-
  The kubelet took a grace period of zero to mean that none was given, and used the one in the pod's spec. A pod that
  was deleted by force left the API at once, while its process went on serving, perhaps beside its replacement. Hard
  evictions ask for zero too, and were as slow.
links: [https://github.com/kubernetes/kubernetes/pull/124063]
tags: [kubelet, termination, eviction, regression]
proof: {1.30.3: buggy, 1.31.4: fixed}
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
            # Ignores TERM, and sends a line twice a second for as long as it has its client.
            command: [sh, -c, "trap '' TERM; nc -l -p 8080 -e sh -c 'while echo alive; do sleep 0.5; done'"]
            readinessProbe: {exec: {command: [sh, -c, "netstat -tan | grep :8080"]}, periodSeconds: 1, timeoutSeconds: 10}
  - id: server
    request: GET pod/server
    until: object.status.containerStatuses[0].ready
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
            command: [sh, -c, "nc $SERVER 8080 -e sh -c 'while read -r line; do echo $line > /proc/1/fd/1; done'; echo closed"]
  - wait:
      - {log: pod/client, that: self.contains("alive") && !self.contains("closed")}
  - {delete: pod/server, query: {gracePeriodSeconds: "0"}}
  - id: gone
    wait:
      - {get: pod/server, absent: true}
outcomes:
  buggy:
    - {log: pod/client, since: gone, that: 'size(self.split("alive")) > 16 && !self.contains("closed")'}
  fixed:
    - {log: pod/client, that: self.contains("closed")}
