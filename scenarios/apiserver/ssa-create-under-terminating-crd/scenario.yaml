title: Server-side apply creates custom resources while their CRD is being deleted
description: >-
  Once a CRD is terminating, the server refuses to create objects of its kind. An apply arrives as a patch, which
  escaped that check even when it created the object.
links: [https://github.com/kubernetes/kubernetes/pull/132467]
tags: [crd, apply]
proof: {1.33.4: buggy, 1.34.0: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4,
  ]
  fixed: [">=1.34"]
steps:
  - create: crd.yaml
  - name: keep the CRD terminating, with an object that has a finalizer
    apply:
      apiVersion: terminating.kuberepro.invalid/v1
      kind: Straggler
      metadata: {name: held, finalizers: [kuberepro.invalid/hold]}
  - delete: crd.yaml
  - wait: {get: straggler/held, that: has(self.metadata.deletionTimestamp)}
  - name: "control: a plain create is refused"
    create: {apiVersion: terminating.kuberepro.invalid/v1, kind: Straggler, metadata: {name: created}}
    dry_run: true
    until: self.message.contains("terminating")
  - id: applied
    apply: {apiVersion: terminating.kuberepro.invalid/v1, kind: Straggler, metadata: {name: applied}}
    may_fail: true
  - {patch: straggler/held, with: {metadata: {finalizers: null}}}
outcomes:
  buggy:
    - that: applied.code == 201
  fixed:
    - that: applied.code in [403, 405] && applied.message.contains("terminating")
