title: A container that requests no CPU gets the weight of its limit
description: >-
  The kubelet could not tell a CPU request of zero from a missing one, and used the limit in its place. A helper that was
  meant to take only spare time got more weight than the container that had reserved its share, and could starve it.
links: [https://github.com/kubernetes/kubernetes/pull/108832]
tags: [kubelet, resources]
proof: {1.25.3: buggy, 1.29.4: fixed}
requires: {pods: true}
cluster: {exclusive: true}
timeout: 1m
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        restartPolicy: Never
        containers:
          - name: reserved
            image: busybox
            imagePullPolicy: IfNotPresent
            command: &weight [sh, -c, "cd /sys/fs/cgroup; cat cpu.weight cpu/cpu.shares > /dev/termination-log; true"]
            resources: {requests: {cpu: 100m}, limits: {cpu: "1"}}
          - name: spare
            image: busybox
            imagePullPolicy: IfNotPresent
            command: *weight
            resources: {requests: {cpu: "0"}, limits: {cpu: "1"}}
  - id: done
    request: GET pod/app
    until: object.status.phase == "Succeeded"
outcomes:  # the statuses are in the order of the names
  buggy: cel.bind(w, done.object.status.containerStatuses.map(c, int(c.state.terminated.message.trim())), w[1] > w[0])
  fixed: cel.bind(w, done.object.status.containerStatuses.map(c, int(c.state.terminated.message.trim())), w[1] < w[0])
