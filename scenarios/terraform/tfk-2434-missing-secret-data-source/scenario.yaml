title: The kubernetes_secret data source fails on a Secret that does not exist
description: >-
  The data source used to give null data for a missing Secret, which configurations rely on to make a Secret optional.
  For several releases it failed the whole run instead.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2434]
tags: [terraform, regression]
subject: terraform-provider-kubernetes
proof: {2.28.1: buggy, 2.29.0: fixed}
known:
  buggy: [2.25.0, 2.28.1]
  fixed: [2.24.0, 2.29.0, 2.38.0, 3.1.0]
timeout: 2m
steps:
  - {id: tf, run: terraform apply -auto-approve, may_fail: true}
outcomes:
  buggy:
    - that: tf.exit == 1 && tf.stderr.contains('secrets "optional" not found')
  fixed:
    - that: tf.exit == 0 && tf.stdout.contains("data_is_null = true")
