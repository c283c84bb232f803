title: A suspended Job with zero completions never completes
description: >-
  The controller finds such a Job complete at once, without ever having started it. Stricter validation of a Job's
  status demanded a start time of each finished Job, so the API server refused the controller's update over and over.
links: [https://github.com/kubernetes/kubernetes/pull/132614]
tags: [regression, jobs]
proof: {1.33.2: buggy, 1.33.4: fixed}
known:
  buggy: [1.32.2, 1.32.3, 1.33.2]
  fixed: [1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.33.4, 1.34.0, 1.34.3]
requires: {kubernetes: ">=1.22"}
steps:
  - create:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: nothing-to-do}
      spec:
        suspend: true
        completions: 0
        template:
          spec: {restartPolicy: Never, containers: [{name: work, image: none.invalid/work}]}
outcomes:
  buggy:
    - log: kube-controller-manager
      that: self.matches("nothing-to-do.*startTime is required for finished job")
  fixed:
    - {get: job/nothing-to-do, like: {status: {conditions: [{type: Complete, status: "True"}]}}}
