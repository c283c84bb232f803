title: A pod's service account token stops working as soon as the pod begins to shut down
description: >-
  A token bound to a pod was refused from the moment that the pod was marked for deletion, however long its grace
  period. A pod could not call the API server while it shut down, for instance to give up a lease.
links: [https://github.com/kubernetes/kubernetes/pull/89583]
tags: [service-accounts]
proof: {1.18.8: buggy, 1.20.3: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8]
  fixed: [">=1.19"]
requires: {no_kubelet: true}
cluster: {nodes: 1}
steps:
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: gone}
        spec: &spec
          nodeName: (( cluster.nodes[0] ))
          terminationGracePeriodSeconds: 600
          automountServiceAccountToken: false
          containers: [{name: app, image: none.invalid/app}]
      - {apiVersion: v1, kind: Pod, metadata: {name: leaving}, spec: *spec}
      - {apiVersion: v1, kind: Pod, metadata: {name: staying}, spec: *spec}
  - id: gone
    request:
      method: POST
      path: serviceaccount/default
      body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: gone}}}
    subresource: token
  - id: leaving
    request:
      method: POST
      path: serviceaccount/default
      body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: leaving}}}
    subresource: token
  - id: staying
    request:
      method: POST
      path: serviceaccount/default
      body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: staying}}}
    subresource: token
  - delete: pod/leaving
  - {delete: pod/gone, query: {gracePeriodSeconds: "0"}}
  - name: "control: the token of a pod that was not deleted works"
    request:
      method: POST
      path: /apis/authentication.k8s.io/v1/tokenreviews
      body: {spec: {token: (( staying.object.status.token ))}}
    until: self.object.status.authenticated
  # Tokens are checked against a cache of pods. Once that knows of the later deletion, it knows of the earlier one.
  - name: "control: the token of a pod that is gone does not"
    request:
      method: POST
      path: /apis/authentication.k8s.io/v1/tokenreviews
      body: {spec: {token: (( gone.object.status.token ))}}
    until: has(self.object.status.error)
  - id: review
    request:
      method: POST
      path: /apis/authentication.k8s.io/v1/tokenreviews
      body: {spec: {token: (( leaving.object.status.token ))}}
outcomes:
  buggy:
    - review.object.status.error.contains("has been invalidated")
    - get: pod/leaving
  fixed: review.object.status.authenticated
