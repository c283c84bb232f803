title: A disruption budget blocks the eviction of a Pending pod
description: >-
  A Pending pod serves nothing, so evicting it disrupts nothing. The eviction API consulted the budget all the same,
  and such a pod could hold up a drain. This is closer to a change of behaviour than to a defect.
workaround: Delete the pod instead of evicting it.
links: [https://github.com/kubernetes/kubernetes/pull/83906]
tags: [eviction, behaviour-change]
proof: {1.18.8: buggy, 1.20.3: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8]
  fixed: [">=1.19"]
steps:
  - create:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec: {schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
      - apiVersion: '(( cluster.minor >= 21 ? "policy/v1" : "policy/v1beta1" ))'
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
  - name: "control: the budget has no pod to spare"
    wait: {get: poddisruptionbudget/web, like: {status: {observedGeneration: 1, disruptionsAllowed: 0}}}
  - id: eviction
    request: {method: POST, path: pod/web, body: {apiVersion: policy/v1beta1, kind: Eviction, metadata: {name: web}}}
    subresource: eviction
    may_fail: true
outcomes:
  buggy:
    - that: eviction.code == 429 && eviction.message.contains("disruption budget")
  fixed:
    - that: eviction.code == 201
