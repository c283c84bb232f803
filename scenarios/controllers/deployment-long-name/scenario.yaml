title: A Deployment with a very long name never gets a ReplicaSet
description: >-
  A ReplicaSet is named after its Deployment, plus a hash. For a legal name near the limit of 253 characters the result
  was too long, and the controller failed on it for ever. It now shortens the name.
workaround: Keep the Deployment's name to 242 characters.
links: [https://github.com/kubernetes/kubernetes/pull/132560]
tags: [deployments]
proof: {1.33.4: buggy, 1.34.0: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4,
  ]
  fixed: [">=1.34"]
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: (( lists.range(250).map(index, "a").join() ))
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: registry.invalid/app}]}
outcomes:
  buggy:
    - get: deployments
      that: >-
        items[0].status.conditions.exists(condition, condition.reason == "ReplicaSetCreateError"
        && condition.message.contains("no more than 253"))
  fixed:
    - {get: replicasets, like: {metadata: {ownerReferences: [{kind: Deployment}]}}}
