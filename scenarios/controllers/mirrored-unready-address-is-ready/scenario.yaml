title: An address that is not ready in self-managed Endpoints is mirrored as ready
description: >-
  For a Service without a selector, a controller copies the Endpoints into EndpointSlices, which are what kube-proxy
  reads. It marked every address as ready, so a backend that had been taken out of service still got traffic.
links: [https://github.com/kubernetes/kubernetes/pull/102683]
tags: [services]
proof: {1.21.0: buggy, 1.21.2: fixed}
requires: {kubernetes: ">=1.19"}  # the mirroring controller
steps:
  - create:
      - {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 5432}]}}
      - apiVersion: v1
        kind: Endpoints
        metadata: {name: db}
        subsets: [{addresses: [{ip: 192.0.2.1}], notReadyAddresses: [{ip: 192.0.2.2}], ports: [{port: 5432}]}]
  - name: "control: the ready address is mirrored as ready"
    wait: {get: endpointslices, like: {endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}}]}}
outcomes:
  buggy:
    - {get: endpointslices, like: {endpoints: [{addresses: [192.0.2.2], conditions: {ready: true}}]}}
  fixed:
    - {get: endpointslices, like: {endpoints: [{addresses: [192.0.2.2], conditions: {ready: false}}]}}
