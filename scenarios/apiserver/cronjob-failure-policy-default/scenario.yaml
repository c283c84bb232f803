title: A CronJob refuses a pod failure policy that a Job accepts
description: >-
  In a Job, the status of an onPodConditions pattern defaults to True. The default was not applied to the Job template
  of a CronJob, so the same policy failed validation there.
workaround: 'Write status: "True" in each pattern.'
links: [https://github.com/kubernetes/kubernetes/pull/131525]
tags: [jobs, validation]
proof: {1.33.4: buggy, 1.34.0: fixed}
known:
  buggy: [1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4]
  fixed: [">=1.34"]
requires: {kubernetes: ">=1.25"}  # podFailurePolicy
steps:
  - id: sent
    create:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: yearly}
      spec:
        schedule: "@yearly"
        jobTemplate:
          spec:
            podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
            template:
              spec: {restartPolicy: Never, containers: [{name: app, image: registry.invalid/app}]}
    dry_run: true
    may_fail: true
outcomes:
  buggy:
    - that: sent.code == 422 && sent.message.contains("onPodConditions[0].status")
  fixed:
    - that: sent.object.spec.jobTemplate.spec.podFailurePolicy.rules[0].onPodConditions[0].status == "True"
