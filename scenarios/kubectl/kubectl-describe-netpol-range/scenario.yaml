title: kubectl describe networkpolicy shows only the first port of a range
description: >-
  The description ignored endPort, so a policy that opens a thousand ports read as if it opened one.
workaround: Read the policy with kubectl get -o yaml.
links: [https://github.com/kubernetes/kubernetes/pull/123316]
tags: [describe]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3]
  fixed: [">=1.31"]
requires: {kubernetes: ">=1.22"}  # endPort
steps:
  - id: policy
    create:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: range}
      spec: {podSelector: {}, ingress: [{ports: [{port: 3000, endPort: 4000}]}]}
  - {name: "control: the server kept the range", wait: "policy.object.spec.ingress[0].ports[0].endPort == 4000"}
  - {id: shown, run: kubectl describe networkpolicy range}
outcomes:
  buggy:
    - that: 'shown.stdout.contains("To Port: 3000/TCP")'
  fixed:
    - that: shown.stdout.contains("3000-4000/TCP")
