title: Server-side apply cannot switch an Ingress backend from a port number to a port name
description: >-
  The number and the name of a backend's port exclude each other, but were owned separately. When another manager had
  set the number, a forced apply of the name merged the two, and the result was refused as invalid.
links: [https://github.com/kubernetes/kubernetes/pull/126207]
tags: [apply, ingress]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.19"}
steps:
  - apply:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
  - id: named
    apply:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec: {defaultBackend: {service: {name: web, port: {name: http}}}}
    query: {fieldManager: second, force: "true"}
    may_fail: true
outcomes:
  buggy: named.code == 422 && named.message.contains("cannot set both port name & port number")
  fixed: 'named.code == 200 && named.object.spec.defaultBackend.service.port == {"name": "http"}'
