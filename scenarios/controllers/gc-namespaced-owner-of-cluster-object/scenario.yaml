title: The garbage collector deletes a cluster-scoped object that names a namespaced owner
description: >-
  Such an ownerReference is invalid, because it cannot say which namespace the owner is in. The collector looked for
  the owner in none, took it for gone, and deleted the object. It now leaves the object alone.
workaround: Give cluster-scoped objects only cluster-scoped owners.
links: [https://github.com/kubernetes/kubernetes/pull/92743]
tags: [garbage-collection, data-loss]
proof: {1.18.8: buggy, 1.20.3: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8]
  fixed: [">=1.20"]
timeout: 1m  # the collector can pause for 30 s when other CRDs come and go
steps:
  - create:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: (( ns ))
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: (( ns + "-1" ))}]
      - apiVersion: v1
        kind: ConfigMap
        metadata:
          name: twin
          ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: (( ns + "-2" ))}]
  - {name: "control: a namespaced orphan, made later, is collected", wait: {get: configmap/twin, absent: true}}
outcomes:
  buggy:
    - {get: (( "clusterrole/" + ns )), absent: true}
  fixed:
    # Buggy builds showed the role gone within 0.1 s of the twin, and 1.2 s with both cores overloaded.
    - {get: (( "clusterrole/" + ns )), for: 2s}
