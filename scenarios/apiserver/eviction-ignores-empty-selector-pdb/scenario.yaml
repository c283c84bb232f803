title: Eviction ignores a PodDisruptionBudget with an empty selector
description: >-
  In policy/v1 an empty selector covers every pod in the namespace, and the budget's status counts them. The eviction
  API still took it to cover none, and evicted pods that the budget was there to protect.
workaround: Give the budget a selector that names a label.
links: [https://github.com/kubernetes/kubernetes/pull/119732]
tags: [eviction]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, ">=1.28,<1.28.3"]
  fixed: [1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3, ">=1.28.3"]
requires: {kubernetes: ">=1.21", no_kubelet: true}  # policy/v1
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: web}}
      spec: {schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
  - {patch: pod/web, subresource: status, with: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}}
  - create:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: all}
      spec: {minAvailable: 1, selector: {}}
  - name: "control: the budget counts the pod, and has none to spare"
    wait: {get: poddisruptionbudget/all, like: {status: {currentHealthy: 1, disruptionsAllowed: 0}}}
  - id: eviction
    request: {method: POST, path: pod/web, body: {apiVersion: policy/v1beta1, kind: Eviction, metadata: {name: web}}}
    subresource: eviction
    may_fail: true
outcomes:
  buggy:
    - that: eviction.code == 201
  fixed:
    - that: eviction.code == 429 && eviction.message.contains("disruption budget")
