title: Of two host ports for one container port, only the first works
description: >-
  The kubelet told a container's unnamed ports apart by protocol and container port alone. It took a second host port
  for a duplicate and left it out, with only a line in its own log. The pod ran and looked healthy, while connections to
  that port were refused.
links: [https://github.com/kubernetes/kubernetes/pull/94494]
tags: [kubelet, network]
proof: {1.18.8: buggy, 1.20.3: fixed}
requires: {pods: true}
cluster: {exclusive: true}
timeout: 1m
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: server}
      spec:
        terminationGracePeriodSeconds: 1
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "trap exit TERM; nc -ll -p 8080 -e echo hello & wait"]
            ports: [{containerPort: 8080, hostPort: 14081}, {containerPort: 8080, hostPort: 14082}]
  - id: server
    request: GET pod/server
    until: object.status.phase == "Running" && size(object.spec.containers[0].ports) == 2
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
            env: [{name: NODE, value: (( server.object.status.hostIP ))}]
            command: [sh, -c, "until nc -w 2 $NODE 14081; do sleep 0.2; done; echo second: `nc -w 10 $NODE 14082 2>&1`"]
outcomes:
  buggy: {log: pod/client, that: 'self.matches(r"hello\nsecond: .*Connection refused")'}
  fixed: {log: pod/client, that: 'self.contains("hello\nsecond: hello")'}
