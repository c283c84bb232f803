title: A pod with a local volume is unschedulable if the node's hostname label is not its name
description: >-
  As a shortcut, the scheduler took the hostname in a local volume's node affinity for the name of a node, and
  considered no other. Where the label and the name differ, as on some clouds, that left no node at all.
workaround: Pin the volume with a label other than kubernetes.io/hostname.
links: [https://github.com/kubernetes/kubernetes/pull/125398]
tags: [storage, regression]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.29.4, 1.30.3, ">=1.29.4,<1.29.11", ">=1.30,<1.30.7", ">=1.31,<1.31.3"]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.31.4,
    1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3, ">=1.29.11,<1.30", ">=1.30.7,<1.31", ">=1.31.3",
  ]
requires: {no_kubelet: true}  # it relabels a node
cluster: {nodes: 1}
steps:
  - patch: (( "node/" + cluster.nodes[0] ))
    with: {metadata: {labels: {kubernetes.io/hostname: (( "host-" + ns ))}}}
  - create: volume.yaml
  - wait: {get: (( "persistentvolume/" + ns )), like: {status: {phase: Available}}}
  - create:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, annotations: {nudge: ""}}
      spec:
        volumeName: (( ns ))
        storageClassName: (( ns ))
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
  # If its first try at binding fails, the volume controller waits up to 15 s, or until the claim changes.
  - name: change the claim until it is bound
    patch: persistentvolumeclaim/data
    with: [{op: copy, from: /metadata/resourceVersion, path: /metadata/annotations/nudge}]
    until: self.object.status.phase == "Bound"
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: control}
      spec:
        nodeSelector: {kubernetes.io/hostname: (( "host-" + ns ))}
        containers: [{name: app, image: registry.invalid/app}]
  - name: "control: a pod that selects the same label is scheduled"
    wait: {get: pod/control, that: has(self.spec.nodeName)}
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: database}
      spec:
        containers: [{name: app, image: registry.invalid/app}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
outcomes:
  buggy:
    # 1.29 names the node that it cannot find. 1.30 gives no reason for any node.
    - get: pod/database
      that: self.status.conditions[0].message.matches("not found.*host-" + ns + "|nodes are available:.preemption")
  fixed:
    - {get: pod/database, that: "self.spec.nodeName == cluster.nodes[0]"}
