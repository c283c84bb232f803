title: Terraform times out creating a ServiceAccount on Kubernetes 1.24 and later
description: >-
  After it created a ServiceAccount, the provider waited for the token Secret that Kubernetes used to generate. From
  1.24 none is generated, so the apply failed at its timeout.
workaround: While the apply waits, create a token Secret for the account and list it in the account's secrets.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/1724]
tags: [terraform, service-accounts]
subject: terraform-provider-kubernetes
proof: {2.12.1: buggy, 2.13.0: fixed}
known:
  buggy: [2.0.1, 2.12.1]
  fixed: [2.13.0, 2.38.0, 3.1.0]
requires: {kubernetes: ">=1.24"}
timeout: 2m
steps:
  # A buggy provider takes 10 s. Cases with a background step count as long, and so start early.
  - {id: tf, run: terraform apply -auto-approve, background: true, may_fail: true}
  - wait: tf.exit != null
  - {id: account, request: GET serviceaccount/robot}
  - {name: "control: the cluster gave the account no Secret", wait: "!has(account.object.secrets)"}
outcomes:
  buggy:
    # The second wording is the same wait, when its time runs out in the middle of a look at the account.
    - that: tf.exit == 1 && tf.stderr.matches('Waiting for default secret of|/robot":\\s+context deadline exceeded')
  fixed:
    - that: tf.exit == 0 && tf.stdout.contains("1 added")
