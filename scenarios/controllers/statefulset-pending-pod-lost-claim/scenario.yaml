title: A StatefulSet's pod stays Pending for ever if its claim is deleted before it is scheduled
description: >-
  To give a replica a fresh disk, people delete its claim and its pod. If the new pod appears before the old claim has
  gone, it is left without one. The controller made claims only when it created a pod, so nothing mended that.
links: [https://github.com/kubernetes/kubernetes/pull/113270]
tags: [statefulsets, storage]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  fixed: [">=1.27"]
steps:
  - create: statefulset.yaml
  - wait: {get: pod/db-0, like: {status: {phase: Pending}}}
  - {id: old, request: GET persistentvolumeclaim/data-db-0}
  - delete: persistentvolumeclaim/data-db-0
  - name: "control: the old claim is gone"
    wait: {get: persistentvolumeclaims, like: {metadata: {uid: (( old.object.metadata.uid ))}}, absent: true}
  - name: make the controller look at the StatefulSet again, which a claim's deletion does not
    patch: statefulset/db
    with: {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}
  - wait: {get: statefulset/db, like: {status: {observedGeneration: 2}}}
outcomes:
  buggy:
    - {get: persistentvolumeclaim/data-db-0, absent: true, for: 3s}
    - {get: pod/db-0, that: "!has(self.spec.nodeName)"}
  fixed:
    - {get: persistentvolumeclaim/data-db-0, that: self.metadata.uid != old.object.metadata.uid}
