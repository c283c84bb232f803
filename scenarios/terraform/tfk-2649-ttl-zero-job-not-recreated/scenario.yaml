title: Terraform no longer creates a Job again after its TTL has removed it
description: >-
  From 2.34.0 the provider kept a Job that has a TTL in its state after the Job had gone, so a plan found nothing to do.
  The change was reverted, though other users had asked for it. This scenario checks the behaviour that the revert
  restores, and not the failing apply that the report also mentions.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2649
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2650
tags: [terraform, jobs, regression]
subject: terraform-provider-kubernetes
proof: {2.35.0: buggy, 2.35.1: fixed}
known:
  buggy: [2.34.0, 2.35.0]
  fixed: [2.33.0, 2.35.1, 3.1.0]
requires: {kubernetes: ">=1.21"}  # older servers drop ttlSecondsAfterFinished
timeout: 2m
steps:
  - run: terraform apply -auto-approve
  - name: delete the Job, as the TTL controller would once it had finished
    delete: job/once
    query: {propagationPolicy: Background}
  - wait: {get: job/once, absent: true}
  - {id: plan, run: terraform plan -detailed-exitcode, may_fail: true}
outcomes:
  buggy:
    - that: plan.exit == 0 && plan.stdout.contains("No changes")
  fixed:
    - that: plan.exit == 2 && plan.stdout.contains("kubernetes_job_v1.once will be created")
