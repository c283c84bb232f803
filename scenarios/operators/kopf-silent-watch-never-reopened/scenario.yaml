title: A Kopf operator waits for ever on a watch that has gone silent
description: >-
  A load balancer may drop an idle connection without telling either end. Kopf kept waiting on such a watch, logged
  nothing, and handled no more changes. It now asks for bookmarks and reconnects when nothing arrives for a while, which
  this scenario shortens from 70 seconds to 2.
links: [https://github.com/nolar/kopf/pull/1267]
tags: [operators, faults, watches]
subject: kopf
proof: {1.43.0: buggy, 1.44.0: fixed}
controller: {start: manual, args: [handlers.py]}
steps:
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}
  - {id: silence, fault: {verb: watch, resource: widgets, hold: true, times: 1}}
  - start: kopf
  - name: the operator handles what it has listed
    wait: {get: widget/w, like: {status: {size: 2}}}
  - wait: silence.fired == 1
  - {patch: widget/w, with: {spec: {size: 3}}}
outcomes:
  buggy: {get: widget/w, like: {status: {size: 2}}, for: 8s}
  fixed: {get: widget/w, like: {status: {size: 3}}}
