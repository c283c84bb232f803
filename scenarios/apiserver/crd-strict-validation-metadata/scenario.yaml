title: Strict field validation calls a custom resource's ordinary metadata unknown
description: >-
  With fieldValidation=Strict, a valid custom resource whose schema mentions metadata was refused, with fields such as
  metadata.name and metadata.labels listed as unknown.
links: [https://github.com/kubernetes/kubernetes/pull/109268]
tags: [crd, validation]
proof: {1.24.3: buggy, 1.25.3: fixed}
known:
  buggy: [1.23.5, 1.23.6, 1.24.3]
  fixed: [">=1.25"]
requires: {kubernetes: ">=1.23"}
cluster:
  feature_gates: {ServerSideFieldValidation: ">=1.23,<1.25"}
steps:
  - create: crd.yaml
  - apply: {apiVersion: strict.kuberepro.invalid/v1, kind: Envelope, metadata: {name: control}}
  - {id: unknown, patch: envelope/control, with: {stamp: 1}, query: {fieldValidation: Strict}, may_fail: true}
  - name: "control: a field that is really unknown is refused"
    wait: unknown.code >= 400 && unknown.message.matches("unknown field.*stamp")
  - id: sent
    create:
      apiVersion: strict.kuberepro.invalid/v1
      kind: Envelope
      metadata: {name: test, labels: {colour: red}}
      spec: {apiVersion: v1, kind: Letter, metadata: {name: inner}, text: hello}
    query: {fieldValidation: Strict}
    may_fail: true
outcomes:
  buggy:
    - that: sent.code == 400 && sent.message.matches('unknown field "(spec.)?metadata')
  fixed:
    - like: {sent: {code: 201, object: {metadata: {labels: {colour: red}}, spec: {metadata: {name: inner}}}}}
