title: A container in a pod with a memory limit is told that it has the whole node's memory
description: >-
  For a container with no limit of its own, the downward API reports what the node can allocate. It did so even when the
  pod as a whole had a limit. A runtime that sizes its heap by that value would grow past the pod's limit and be killed.
links: [https://github.com/kubernetes/kubernetes/pull/132605]
tags: [kubelet, resources, downward-api]
proof: {1.33.4: buggy, 1.34.3: fixed}
requires: {pods: true, kubernetes: ">=1.32"}
cluster: {nodes: 1, exclusive: true, feature_gates: {PodLevelResources: ">=1.32"}}
timeout: 1m
steps:
  - {id: node, request: {path: '(( "node/" + cluster.nodes[0] ))'}}
  - id: made
    create:
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        restartPolicy: Never
        resources: {limits: {memory: 128Mi}}
        containers:
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            env: [{name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Ki}}}]
            command: [sh, -c, "echo ${LIMIT}Ki"]
  - name: "control: the server kept the pod's limit"
    wait: made.object.spec.resources.limits.memory == "128Mi"
outcomes:
  buggy: {log: pod/app, that: self.trim() == node.object.status.allocatable.memory}
  fixed: {log: pod/app, that: self.trim() == "131072Ki"}
