title: One 429 on a watch stops a Kopf operator from handling the kind
description: >-
  A busy API server answers 429, and expects the client to come back. Kopf let that error end the task that watches the
  kind, and never started it again. The process stayed up and looked healthy, but handled nothing until it was restarted.
links: [https://github.com/nolar/kopf/pull/963]
tags: [operators, faults, watches]
subject: kopf
proof: {1.36.0: buggy, 1.36.1: fixed}
controller: {start: manual}
steps:
  - {id: busy, fault: {verb: watch, resource: widgets, code: 429, times: 1}}
  - start: kopf
  - wait: busy.fired == 1
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}
outcomes:
  buggy:
    - {log: kopf, that: 'self.matches("Watcher for widgets.* has failed: .*429")'}
    - {get: widget/w, that: "!has(self.status)", for: 3s}
  fixed: {get: widget/w, like: {status: {size: 2}}}
