title: A completed pod turns Failed when the kubelet restarts
description: >-
  A kubelet that started up put every pod through admission again, even those that had finished. If the node no longer
  suited such a pod, its phase went from Succeeded to Failed, and a Job that had not yet counted it took the work for
  lost. The report is about a device that was not registered yet. Here the node has lost a label.
links: [https://github.com/kubernetes/kubernetes/pull/126343, https://github.com/kubernetes/kubernetes/issues/126341]
tags: [kubelet, admission, restart, status]
proof: {1.30.3: buggy, 1.31.4: fixed}
requires: {pods: true}
cluster: {nodes: 1, exclusive: true}
timeout: 40s
steps:
  - {id: node, patch: '(( "node/" + cluster.nodes[0] ))', with: {metadata: {labels: {pool: batch}}}}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: done}
      spec:
        restartPolicy: Never
        nodeSelector: {pool: batch}
        containers: &main
          - name: main
            image: busybox
            imagePullPolicy: IfNotPresent
            command: ["true"]
  - wait:
      - {get: pod/done, like: {status: {phase: Succeeded}}}
  - stop: kubelet
  - {patch: '(( "node/" + cluster.nodes[0] ))', with: {metadata: {labels: {pool: web}}}}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: late}
      spec: {restartPolicy: Never, nodeName: "(( cluster.nodes[0] ))", nodeSelector: {pool: batch}, containers: *main}
  - start: kubelet
  - name: "control: the new kubelet refuses a pod that has not run yet"
    wait:
      - {get: pod/late, like: {status: {phase: Failed}}}
outcomes:
  buggy:
    - get: pod/done
      that: self.status.phase == "Failed" && self.status.reason in ["NodeAffinity", "MatchNodeSelector"]
  fixed:
    - {get: pod/done, like: {status: {phase: Succeeded}}, for: 3s}
