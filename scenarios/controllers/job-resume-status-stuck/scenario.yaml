title: A Job that is suspended and resumed still reads as suspended
description: >-
  On resuming a Job, the controller gives it a new start time. A validation rule in the API server forbade changing
  that field, and so refused the whole status update. The Job got its pod, and its status never moved again.
links:
  - https://github.com/kubernetes/kubernetes/issues/134521
  - https://github.com/kubernetes/kubernetes/pull/134769
tags: [jobs, regression]
proof: {1.34.0: buggy, 1.34.3: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, ">=1.32.2,<1.32.10", ">=1.33,<1.33.6", ">=1.34,<1.34.2"]
  fixed: [
    1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.34.3, ">=1.32.10,<1.33", ">=1.33.6,<1.34",
    ">=1.34.2",
  ]
requires: {kubernetes: ">=1.22"}  # spec.suspend
steps:
  - create:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: work}
      spec:
        template:
          spec: {schedulerName: none, restartPolicy: Never, containers: [{name: app, image: registry.invalid/app}]}
  - wait: {get: job/work, that: self.status.active == 1 && has(self.status.startTime)}
  - {id: suspended, patch: job/work, with: {spec: {suspend: true}}}
  - wait:
      - {get: job/work, like: {status: {conditions: [{type: Suspended, status: "True"}]}}}
      - {get: pods, absent: true}
  - name: wait for the server's next second, so that the new start time differs
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: clock}}
    dry_run: true
    until: self.object.metadata.creationTimestamp > suspended.object.status.startTime
  - {patch: job/work, with: {spec: {suspend: false}}}
  - {name: "control: the controller resumes the work", wait: {get: pods}}
outcomes:
  buggy:
    # The pass that creates the pod also writes the status.
    - get: job/work
      like: {spec: {suspend: false}, status: {conditions: [{type: Suspended, status: "True"}]}}
      for: 5s
  fixed:
    - {get: job/work, like: {status: {conditions: [{type: Suspended, status: "False"}]}}}
