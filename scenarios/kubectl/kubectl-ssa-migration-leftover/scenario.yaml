title: After a move to server-side apply, a field removed from the manifest stays on the object
description: >-
  The first server-side apply left the old client-side manager as a second owner of every field. When a later manifest
  dropped a field, that owner kept it alive. kubectl now hands the old manager's fields over.
workaround: Remove the kubectl-client-side-apply entry from the object's managedFields.
links: [https://github.com/kubernetes/kubernetes/pull/112905]
tags: [apply]
subject: kubectl
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, ">=1.26"]
steps:
  - run: kubectl apply --validate=false -f both.yaml
  - run: kubectl apply --validate=false --server-side -f both.yaml
  - {name: "control: both keys are stored", id: before, request: GET configmap/settings}
  - wait: before.object.data.size() == 2
  - run: kubectl apply --validate=false --server-side -f one.yaml
  - {id: after, request: GET configmap/settings}
outcomes:
  buggy:
    - that: 'after.object.data == {"colour": "red", "shape": "round"}'
  fixed:
    - that: 'after.object.data == {"colour": "red"}'
