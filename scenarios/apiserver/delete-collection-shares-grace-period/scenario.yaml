title: Deleting a collection of pods gives them all the grace period of the first
description: >-
  The server wrote the first pod's grace period into the options of the request, and used those options for the others.
  A database that had asked for ten minutes to shut down got the few seconds of whichever pod came before it by name.
links: [https://github.com/kubernetes/kubernetes/pull/100101]
tags: [pods, data-loss]
proof: {1.21.2: buggy, 1.22.4: fixed}
known:
  fixed: [">=1.22"]
requires: {no_kubelet: true}  # a kubelet would finish the deletion
cluster: {nodes: 1}
steps:
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: cache}
        spec:
          nodeName: (( cluster.nodes[0] ))
          terminationGracePeriodSeconds: 5
          containers: [{name: app, image: registry.invalid/cache}]
      - apiVersion: v1
        kind: Pod
        metadata: {name: database}
        spec:
          nodeName: (( cluster.nodes[0] ))
          terminationGracePeriodSeconds: 600
          containers: [{name: app, image: registry.invalid/database}]
  - request: DELETE pods
  - {id: database, request: GET pod/database}
outcomes:
  buggy: database.object.metadata.deletionGracePeriodSeconds == 5
  fixed: database.object.metadata.deletionGracePeriodSeconds == 600
