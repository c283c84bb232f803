title: A Kopf operator erases a finalizer that another controller has just added
description: >-
  Kopf added its finalizer with a merge patch that held the whole list, as it had last seen it. A finalizer that
  somebody else had added in the meantime was overwritten, and a deletion before it came back skipped that controller's
  clean-up. Here the patch is held on its way, so that the other write always comes in between.
links: [https://github.com/nolar/kopf/pull/1252]
tags: [operators, faults, finalizers, data-loss]
subject: kopf
proof: {1.43.0: buggy, 1.44.0: fixed}
controller: {args: [handlers.py]}
steps:
  - {id: slow, fault: {verb: patch, resource: widgets, hold: true}}
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}
  - wait: slow.fired == 1
  - {patch: widget/w, with: {metadata: {finalizers: [example.com/backup]}}}
  - {id: released, heal: slow}
  - wait: {get: widget/w, like: {status: {size: 2}}}
outcomes:
  buggy: {get: widget/w, like: {metadata: {finalizers: [kopf.example.com/widget]}}, ever: released}
  fixed:
    - {get: widget/w, that: '"example.com/backup" in self.metadata.finalizers', always: released}
    - {get: widget/w, like: {metadata: {finalizers: [example.com/backup, kopf.example.com/widget]}}}
cleanup:
  - {patch: widget/w, with: {metadata: {finalizers: null}}, may_fail: true}
