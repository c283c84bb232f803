title: kubectl describe service lists endpoints that are not ready
description: >-
  kubectl began to read a Service's endpoints from its EndpointSlices, and printed every address in them. A Service
  whose pods all failed their readiness probes looked healthy to whoever was trying to find out why it gave no answer.
links:
  - https://github.com/kubernetes/kubernetes/issues/126922
  - https://github.com/kubernetes/kubernetes/pull/126932
tags: [describe, services, regression]
subject: kubectl
proof: {1.31.4: buggy, 1.32.2: fixed}
requires: {kubernetes: ">=1.22"}  # discovery.k8s.io/v1, and mirroring that keeps readiness
steps:
  - create:
      - {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 5432}]}}
      - apiVersion: v1
        kind: Endpoints
        metadata: {name: db}
        subsets: [{addresses: [{ip: 192.0.2.1}], notReadyAddresses: [{ip: 192.0.2.2}], ports: [{port: 5432}]}]
  - name: "control: the slice has one endpoint of each sort"
    wait:
      get: endpointslices
      like:
        endpoints:
          - {addresses: [192.0.2.1], conditions: {ready: true}}
          - {addresses: [192.0.2.2], conditions: {ready: false}}
  - {id: shown, run: kubectl describe service db}
outcomes:
  buggy: shown.stdout.contains("192.0.2.1:5432") && shown.stdout.contains("192.0.2.2:5432")
  fixed: shown.stdout.contains("192.0.2.1:5432") && !shown.stdout.contains("192.0.2.2")
