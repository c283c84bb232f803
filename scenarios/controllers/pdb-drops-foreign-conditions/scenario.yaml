title: The disruption controller erases other conditions from a PodDisruptionBudget
description: >-
  Each time it wrote a budget's status, the controller began with an empty list of conditions and added its own.
  Conditions that anything else had put there were lost.
links: [https://github.com/kubernetes/kubernetes/pull/122056]
tags: [disruption]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3]
requires: {kubernetes: ">=1.21"}
steps:
  - create:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
  - wait: {get: poddisruptionbudget/web, like: {status: {observedGeneration: 1}}}
  - id: marked
    patch: poddisruptionbudget/web
    subresource: status
    with:
      - op: add
        path: /status/conditions/-
        value: {type: Audited, status: "True", reason: Checked, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}
  - wait: marked.object.status.conditions.exists(c, c.type == "Audited")
  - {patch: poddisruptionbudget/web, with: {spec: {minAvailable: 2}}}
  - wait: {get: poddisruptionbudget/web, like: {status: {observedGeneration: 2}}}
outcomes:
  buggy:
    - get: poddisruptionbudget/web
      that: self.status.conditions.map(c, c.type) == ["DisruptionAllowed"]
  fixed:
    - get: poddisruptionbudget/web
      like: {status: {conditions: [{type: DisruptionAllowed}, {type: Audited}]}}
