title: A patch that removes a finalizer adds it if the object has none
description: >-
  When the list was missing, a strategic merge patch took the values under $deleteFromPrimitiveList as the new list. The
  patch that removes the last finalizer therefore put it back when it was sent a second time.
links: [https://github.com/kubernetes/kubernetes/pull/105421]
tags: [patch]
proof: {1.22.4: buggy, 1.23.6: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4]
  fixed: [">=1.23"]
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/hold]}}
  - id: first
    patch: configmap/held
    type: strategic
    with: &removal {metadata: {$deleteFromPrimitiveList/finalizers: [example.com/hold]}}
  - name: "control: the first patch removes the finalizer"
    wait: "!has(first.object.metadata.finalizers)"
  # A dry run, so that no finalizer is left to hold up the namespace.
  - {id: second, patch: configmap/held, type: strategic, with: *removal, dry_run: true}
outcomes:
  buggy: second.object.metadata.finalizers == ["example.com/hold"]
  fixed: second.object.metadata.name == "held" && !has(second.object.metadata.finalizers)
