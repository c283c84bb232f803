title: The scheduler crashes on a pod whose status has resource requests that its spec lacks
description: >-
  Since pods can be resized in place, the scheduler counts the larger of what a container asks for and what its status
  reports. If the container asked for nothing, that comparison wrote into a map that did not exist. One such pod
  crashed the scheduler each time it started, and nothing in the cluster was scheduled.
links: [https://github.com/kubernetes/kubernetes/pull/132895]
tags: [pods, panic, regression]
proof: {1.33.2: buggy, 1.33.4: fixed}
requires: {kubernetes: ">=1.33", no_kubelet: true}  # resizing in place
cluster: {nodes: 1, exclusive: true}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: plain}
      spec: {containers: [{name: app, image: registry.invalid/app}]}
  - {name: "control: the scheduler works", wait: {get: pod/plain, that: has(self.spec.nodeName)}}
  - id: reported
    patch: pod/plain
    subresource: status
    with:
      status:
        phase: Running
        containerStatuses:
          - name: app
            image: registry.invalid/app
            imageID: ""
            ready: true
            restartCount: 0
            state: {running: {}}
            resources: {requests: {cpu: 2m}}
  - name: "control: the status was stored"
    wait: reported.object.status.containerStatuses[0].resources.requests.cpu == "2m"
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: later}
      spec: {containers: [{name: app, image: registry.invalid/app}]}
outcomes:
  buggy:
    - {log: kube-scheduler, that: self.contains("assignment to entry in nil map")}
  fixed:
    - {get: pod/later, that: has(self.spec.nodeName)}
