title: A Kopf operator throws away a handler's result when its write is throttled
description: >-
  Kopf tried a write again after a server error, but not after a 429. The handler had done its work, and the patch that
  records this was dropped. The object had no status until some other change made the handler run a second time.
links: [https://github.com/nolar/kopf/pull/1229]
tags: [operators, faults, status]
subject: kopf
proof: {1.42.1: buggy, 1.42.2: fixed}
steps:
  - {id: busy, fault: {verb: patch, resource: widgets, code: 429, times: 1}}
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}
  - wait: busy.fired == 1
outcomes:
  buggy:
    - {log: kopf, that: 'self.matches("Throttling for .* due to an unexpected error: .*429")'}
    - {get: widget/w, that: "!has(self.status)", for: 4s}
  fixed: {get: widget/w, like: {status: {size: 2}}}
