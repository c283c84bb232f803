title: Terraform plans for ever to add a toleration for a built-in taint
description: >-
  Kubernetes adds tolerations for its own node taints to pods, so the provider left those out of its state. It did the
  same in a Deployment's template, where only the user can have put them, and every plan then wanted to add them again.
links:
  - https://github.com/hashicorp/terraform-provider-kubernetes/issues/2376
  - https://github.com/hashicorp/terraform-provider-kubernetes/pull/2380
tags: [terraform]
subject: terraform-provider-kubernetes
proof: {2.37.1: buggy, 2.38.0: fixed}
known:
  buggy: [2.24.0, 2.37.1]
  fixed: [2.38.0, 3.1.0]
timeout: 2m
steps:
  - run: terraform apply -auto-approve
  - {id: stored, request: GET deployment/web}
  - name: "control: the toleration reached the cluster"
    wait: stored.object.spec.template.spec.tolerations[0].tolerationSeconds == 60
  - {id: plan, run: terraform plan -detailed-exitcode, may_fail: true}
outcomes:
  buggy:
    - that: plan.exit == 2 && plan.stdout.contains("+ toleration {")
  fixed:
    - that: plan.exit == 0 && plan.stdout.contains("No changes")
