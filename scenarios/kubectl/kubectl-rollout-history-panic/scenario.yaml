title: kubectl rollout history panics on a revision that does not exist
description: >-
  With an output format, kubectl looked the revision up and printed the result without checking that there was one.
workaround: Leave out -o, or list the revisions first.
links: [https://github.com/kubernetes/kubernetes/pull/130503]
tags: [deployments, panic, regression]
subject: kubectl
proof: {1.32.3: buggy, 1.33.2: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, ">=1.33,<1.33.1"]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.33.2,
    1.33.4, 1.34.0, 1.34.3, ">=1.33.1",
  ]
steps:
  - create: deployment.yaml
  - wait: {get: replicasets}
  - {id: history, run: kubectl rollout history deployment/web --revision=7 -o yaml, may_fail: true}
outcomes:
  buggy:
    - that: 'history.exit == 2 && history.stderr.contains("panic: ")'
  fixed:
    - that: history.exit == 1 && history.stderr.contains("unable to find the specified revision")
