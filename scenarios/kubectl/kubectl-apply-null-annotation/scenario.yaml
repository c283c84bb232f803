title: One annotation without a value makes kubectl apply drop all the others
description: >-
  A key with nothing after it is null in YAML, as templates often produce. kubectl apply failed to read such a map of
  annotations, took it for empty, and created the object without any of them, and without an error.
workaround: Write "" for an empty value.
links: [https://github.com/kubernetes/kubernetes/pull/129257]
tags: [apply]
subject: kubectl
proof: {1.32.3: buggy, 1.33.4: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2, 1.32.3,
  ]
  fixed: [">=1.33"]
steps:
  - run: kubectl apply --validate=false -f -
    stdin: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        annotations:
          owner: platform
          note:
  - {id: stored, request: GET configmap/settings}
outcomes:
  buggy: stored.object.metadata.annotations.map(key, key) == ["kubectl.kubernetes.io/last-applied-configuration"]
  fixed: stored.object.metadata.annotations.owner == "platform" && stored.object.metadata.annotations.note == ""
