title: kubectl drain reports success when it cannot read a pod that is still there
description: >-
  After an eviction, drain polls the pod until it is gone or has another UID. A failed read gave it an empty pod, whose
  UID differed, so any error from the server passed for a deletion. The node was declared drained, and could be shut
  down, while its pods were still terminating. Here the read fails because the user may not get pods.
links: [https://github.com/kubernetes/kubernetes/pull/122574]
tags: [eviction, rbac]
subject: kubectl
proof: {1.29.4: buggy, 1.30.3: fixed}
requires: {no_kubelet: true}  # a node that nobody else uses
cluster: {nodes: 1}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: db, finalizers: [example.com/still-flushing]}
      spec: {nodeName: "(( cluster.nodes[0] ))", containers: [{name: db, image: none.invalid/db}]}
  - create:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: (( ns ))}
        rules:
          - {apiGroups: [""], resources: [nodes], verbs: [get, patch]}
          - {apiGroups: [""], resources: [pods], verbs: [list]}
          - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: (( ns ))}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: (( ns ))}
        subjects: [{kind: User, name: (( ns ))}]
  - {name: the role is in effect, request: '(( "node/" + cluster.nodes[0] ))', as: (( ns )), until: self.code == 200}
  - id: drain
    run: [kubectl, drain, "(( cluster.nodes[0] ))", --force, --timeout=20s, --as, (( ns ))]
    may_fail: true
  - name: the pod was evicted, and has not ended
    wait: {get: pod/db, that: has(self.metadata.deletionTimestamp)}
outcomes:
  buggy: drain.exit == 0 && drain.stdout.contains("pod/db evicted")
  fixed: drain.exit == 1 && drain.stderr.matches("error when waiting for pod .*forbidden")
cleanup:
  - {patch: pod/db, with: {metadata: {finalizers: null}}, may_fail: true}
