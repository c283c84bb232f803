title: kubectl explain fails on a custom resource that allows additional properties
description: >-
  In a schema, additionalProperties is either another schema or a plain true. The template behind kubectl explain took
  it for a schema in both cases, and stopped with an error of its own in place of the documentation.
links: [https://github.com/kubernetes/kubernetes/pull/124506]
tags: [crd, openapi, regression]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
requires: {kubernetes: ">=1.27"}  # OpenAPI v3
steps:
  - create: crd.yaml
  - name: "control: a field with a fixed type is explained"
    run: kubectl explain bollards.spec.height
    until: self.exit == 0 && self.stdout.contains("How tall it is.")
  - {id: explained, run: kubectl explain bollards.spec, may_fail: true}
outcomes:
  buggy: explained.exit == 1 && explained.stderr.contains("template:") && explained.stderr.contains("bool")
  fixed: explained.exit == 0 && explained.stdout.contains("Anything else about it.")
