title: Tab completion after kubectl get offers table rows instead of resource names
description: >-
  Completion gets its candidates from the code behind `kubectl api-resources`. That code stopped honouring the request
  for names only, so each candidate was a whole row, with short name, version and kind.
links: [https://github.com/kubernetes/kubernetes/pull/133771]
tags: [completion, regression]
subject: kubectl
proof: {1.34.0: buggy, 1.34.3: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.34.0]
  fixed: [
    1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.3, ">=1.34.1",
  ]
steps:
  - {id: control, run: kubectl __complete get serviceaccount defa, may_fail: true}
  - {name: this kubectl computes its own completions, wait: control.stdout.startsWith("default"), otherwise: skip}
  - {id: tab, run: kubectl __complete get configm}
outcomes:
  buggy:
    - that: tab.stdout.matches("(?m)^configmaps +cm +v1")
  fixed:
    - that: tab.stdout.matches("(?m)^configmaps$")
