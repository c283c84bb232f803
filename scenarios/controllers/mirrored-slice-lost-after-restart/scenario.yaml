title: Endpoints that were replaced while the controller manager was down get no EndpointSlice
description: >-
  The old EndpointSlice still belonged to the deleted Endpoints. After the restart, the mirroring controller kept it for
  the new ones without changing its owner, and the garbage collector then deleted it. A Service without a selector was
  left with no backends.
links: [https://github.com/kubernetes/kubernetes/pull/125359]
tags: [restart, services]
proof: {1.30.3: buggy, 1.31.4: fixed}
requires: {kubernetes: ">=1.21"}
steps:
  - create: {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 5432}]}}
  - id: old
    create: &endpoints
      apiVersion: v1
      kind: Endpoints
      metadata: {name: db}
      subsets: [{addresses: [{ip: 192.0.2.7}], ports: [{port: 5432}]}]
  - wait: {get: endpointslices}
  - stop: kube-controller-manager
  - delete: endpoints/db
  - {id: new, create: *endpoints}
  - start: kube-controller-manager
outcomes:
  buggy:
    - {get: endpointslices, absent: true, for: 3s}
  fixed:
    - get: endpointslices
      like: {metadata: {ownerReferences: [{uid: (( new.object.metadata.uid ))}]}, endpoints: [{addresses: [192.0.2.7]}]}
