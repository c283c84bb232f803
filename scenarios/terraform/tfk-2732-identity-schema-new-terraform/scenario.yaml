title: Newer Terraform cannot load provider 2.37.0
description: >-
  Newer Terraform asks each provider for its resource identity schemas. This release answered that call with an error,
  so no configuration that used it could run. Terraform 1.5.7 never asks, and is not affected.
workaround: Pin the provider to 2.36.0, or use an older Terraform such as 1.5.7.
links: [https://github.com/hashicorp/terraform-provider-kubernetes/issues/2732]
tags: [terraform, regression]
subject: terraform-provider-kubernetes
proof: {2.37.0: buggy, 2.37.1: fixed}
known:
  buggy: [2.37.0]
  fixed: [2.36.0, 2.37.1, 3.1.0]
requires: {tools: {terraform: 1.15.5}}
timeout: 2m
steps:
  - {id: tf, run: terraform apply -auto-approve, may_fail: true}
  - {id: stored, request: GET configmap/settings, may_fail: true}
outcomes:
  buggy:
    # Terraform wraps its messages, at any space.
    - that: tf.exit == 1 && tf.stderr.matches(r"GetResourceIdentitySchemas\s+Not\s+Implemented")
  fixed:
    - that: tf.exit == 0 && stored.code == 200
