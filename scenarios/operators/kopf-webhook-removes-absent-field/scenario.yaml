title: A Kopf webhook that removes a field rejects every object that lacks the field
description: >-
  A mutating handler removes a field by setting it to None. Kopf turned that into a JSON Patch removal without looking
  whether the field was there. The API server could not apply the patch, and failed the request with a 500.
links: [https://github.com/nolar/kopf/pull/1253]
tags: [operators, webhooks, admission]
subject: kopf
proof: {1.43.0: buggy, 1.44.0: fixed}
controller: {args: [handlers.py], env: {WEBHOOK: "1"}}
steps:
  - name: "control: the webhook removes the field where it is present"
    create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: trial}, spec: {size: 2, legacy: 1}}
    dry_run: true
    may_fail: true
    until: self.code == 201 && !has(self.object.spec.legacy)
  - id: made
    create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}
    may_fail: true
outcomes:
  buggy: made.code == 500 && made.message.contains("nonexistent key")
  fixed: made.code == 201 && made.object.spec.tier == "standard"
