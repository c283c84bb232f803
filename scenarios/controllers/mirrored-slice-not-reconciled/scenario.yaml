title: An edit to a mirrored EndpointSlice is never put right
description: >-
  For a Service without a selector, a controller mirrors the hand-made Endpoints into an EndpointSlice. It did not
  react when the slice itself changed, so the two could disagree until something else made it look.
workaround: Change the Endpoints object, which makes the controller mirror it again.
links: [https://github.com/kubernetes/kubernetes/pull/124131]
tags: [services]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.21"}  # discovery.k8s.io/v1
steps:
  - create:
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
      - apiVersion: v1
        kind: Endpoints
        metadata: {name: web}
        subsets: [{addresses: [{ip: 10.244.0.1}], ports: [{port: 80}]}]
      - {apiVersion: v1, kind: Service, metadata: {name: twin}, spec: {ports: [{port: 80}]}}
      - apiVersion: v1
        kind: Endpoints
        metadata: {name: twin}
        subsets: [{addresses: [{ip: 10.244.1.1}], ports: [{port: 80}]}]
  - id: mirror
    request: GET endpointslices
    query: {labelSelector: kubernetes.io/service-name=web}
    until: self.object.items.size() == 1
  - id: twin
    request: GET endpointslices
    query: {labelSelector: kubernetes.io/service-name=twin}
    until: self.object.items.size() == 1
  - delete: (( "endpointslice/" + twin.object.items[0].metadata.name ))
  - name: "control: a deleted slice is mirrored again"
    wait: {get: endpointslices, labels: {kubernetes.io/service-name: twin}}
  # The twin shows that the controller's cache has caught up. A pass that found it stale before is retried after 1 s,
  # and would undo the edit on a buggy build too.
  - name: let any retry pass
    wait: {get: endpointslices, like: {endpoints: [{addresses: [10.244.0.1]}]}, for: 2s}
  # Only one edit, since buggy builds do undo a second.
  - patch: (( "endpointslice/" + mirror.object.items[0].metadata.name ))
    with: {endpoints: [{addresses: [10.244.0.2]}]}
outcomes:
  buggy:
    # Fixed builds undid the edit within 0.2 s on an idle machine.
    - {get: endpointslices, like: {endpoints: [{addresses: [10.244.0.2]}]}, for: 5s}
  fixed:
    - get: endpointslices
      labels: {kubernetes.io/service-name: web}
      that: items.size() == 1 && items[0].endpoints.map(endpoint, endpoint.addresses) == [["10.244.0.1"]]
