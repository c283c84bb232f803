title: A Kopf timer dies when it changes an object through patch.fns
description: >-
  A handler can queue functions that edit the object, from which Kopf works out a JSON Patch. Timers and daemons were
  given a patch that had no object to compare with. Unless they also set a plain field, the first write ended the timer
  with nothing in the log, and the edit never reached the server.
links: [https://github.com/nolar/kopf/pull/1296]
tags: [operators, patch]
subject: kopf
proof: {1.44.4: buggy, 1.44.5: fixed}
controller: {args: [handlers.py]}
steps:
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}
  - wait: {log: kopf, that: self.contains("Timer 'inspect' succeeded")}
outcomes:
  buggy:
    - {log: kopf, that: "size(self.split(\"Timer 'inspect' succeeded\")) == 2"}  # it has run only once
    - {get: widget/w, that: "!has(self.metadata.labels)", for: 4s}
  fixed: {get: widget/w, like: {metadata: {labels: {inspected: "yes"}}}}
cleanup:
  - {patch: widget/w, with: {metadata: {finalizers: null}}, may_fail: true}
