title: Deleting a pod again with a shorter grace period moves its deletionTimestamp into the past
description: >-
  The server counted the new grace period from the first deletion, however long ago that was. The pod then claimed to
  have ended at a time when it was still running, which misleads whatever takes that field for the time of its end.
links:
  - https://github.com/kubernetes/kubernetes/issues/87039
  - https://github.com/kubernetes/kubernetes/pull/122646
tags: [pods]
proof: {1.32.3: buggy, 1.33.2: fixed}
known:
  fixed: [">=1.33"]
requires: {no_kubelet: true}  # a kubelet would finish the deletion
cluster: {nodes: 1}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {nodeName: "(( cluster.nodes[0] ))", containers: [{name: app, image: registry.invalid/app}]}
  - {id: first, delete: pod/web, query: {gracePeriodSeconds: "600"}}
  - id: clock
    name: wait until the server's clock is more than a second past that deletion
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: clock}}
    dry_run: true
    until: >-
      timestamp(self.object.metadata.creationTimestamp)
      > timestamp(first.object.metadata.deletionTimestamp) - duration("599s")
  - {id: second, delete: pod/web, query: {gracePeriodSeconds: "1"}}
  - {name: "control: the grace period was shortened", wait: second.object.metadata.deletionGracePeriodSeconds == 1}
outcomes:
  buggy: second.object.metadata.deletionTimestamp < clock.object.metadata.creationTimestamp
  fixed: >-
    second.object.metadata.deletionTimestamp >= clock.object.metadata.creationTimestamp
    && second.object.metadata.deletionTimestamp < first.object.metadata.deletionTimestamp
