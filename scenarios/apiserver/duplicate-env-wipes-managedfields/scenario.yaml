title: An object created with a repeated env name has no managedFields
description: >-
  Validation allows two env entries with one name, but field tracking treats the name as a key and failed on the
  repeat. The server hid the failure and stored the object with no record of who owns which field.
workaround: Remove the repeated entry.
links: [https://github.com/kubernetes/kubernetes/pull/121575]
tags: [apply]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.29"]
requires: {kubernetes: ">=1.18"}  # older servers give no created object managedFields
steps:
  - id: distinct
    create:
      apiVersion: v1
      kind: PodTemplate
      metadata: {name: distinct}
      template:
        spec:
          containers: [{name: app, image: registry.invalid/app, env: [{name: A, value: one}, {name: B, value: two}]}]
  - {name: "control: without a repeat, the fields are tracked", wait: has(distinct.object.metadata.managedFields)}
  - id: repeated
    create:
      apiVersion: v1
      kind: PodTemplate
      metadata: {name: repeated}
      template:
        spec:
          containers: [{name: app, image: registry.invalid/app, env: [{name: A, value: one}, {name: A, value: two}]}]
outcomes:
  buggy:
    - that: repeated.code == 201 && !has(repeated.object.metadata.managedFields)
  fixed:
    - that: repeated.object.metadata.managedFields.size() == 1
