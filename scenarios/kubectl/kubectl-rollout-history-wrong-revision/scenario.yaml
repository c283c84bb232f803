title: kubectl rollout history prints the newest revision, whichever was asked for
description: >-
  With an output format, kubectl printed the Deployment as it is now and ignored --revision. Nothing said so, and the
  output could pass for the old revision.
workaround: Leave out -o, or read the revision's ReplicaSet.
links: [https://github.com/kubernetes/kubernetes/pull/111093]
tags: [deployments]
subject: kubectl
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.26"]
steps:
  - create: deployment.yaml
  - wait: {get: replicasets}
  - patch: deployment/web
    with: [{op: replace, path: /spec/template/spec/containers/0/image, value: "registry.invalid/app:2"}]
  - wait: {get: replicasets, that: items.size() == 2}
  - {id: history, run: kubectl rollout history deployment/web --revision=1 -o json}
outcomes:
  buggy:
    - that: history.json.spec.template.spec.containers[0].image == "registry.invalid/app:2"
  fixed:
    - that: history.json.spec.template.spec.containers[0].image == "registry.invalid/app:1"
