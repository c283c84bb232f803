title: A Kopf operator runs a creation handler twice when its watch lags
description: >-
  Kopf records in an annotation that it has handled an object. If the object changed while the handler ran, the event for
  that change came before the one with the annotation, and Kopf waited only a tenth of a second for more. On a slow watch
  it took the stale state for a new object, and ordered from an outside service again.
links: [https://github.com/nolar/kopf/pull/844]
tags: [operators, faults, watches]
subject: kopf
proof: {1.41.1: buggy, 1.42.0: fixed}
controller: {args: [handlers.py]}
steps:
  - {id: shop, serve: {replies: [{delay: 4s, times: 1, body: ordered}, {body: ordered}]}}
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 2, shop: (( shop.url ))}}
  - wait: size(shop.requests) == 1
  - {patch: widget/w, with: {status: {seenBy: monitor}}, subresource: status}
  - create: {apiVersion: kopf.example.com/v1, kind: Widget, metadata: {name: marker}}
  - name: the operator has seen a later event, so that change is in its queue
    wait: {get: widget/marker, like: {status: {size: 1}}}
  - {id: lag, fault: {verb: watch, resource: widgets, hold: true}}
  - name: the handler was still running when the watch began to lag
    wait: {get: widget/w, that: "!has(self.status.order)"}
    timeout: 1s
  - wait: {get: widget/w, like: {status: {order: ordered}}}
  - sleep: 2s
  - heal: lag
  - {patch: widget/w, with: {spec: {size: 3}}}
  - name: the operator has caught up
    wait: {get: widget/w, like: {status: {size: 3}}}
outcomes:
  buggy: size(shop.requests) > 1
  fixed: size(shop.requests) == 1
