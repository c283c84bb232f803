title: Helm panics on a chart whose values have an empty list item
description: >-
  A dash with nothing after it is a null item in YAML, and charts leave them behind as placeholders. Helm 4.1.0 got its
  own code for copying values, which crashed on such an item before any template was rendered.
links: [https://github.com/helm/helm/pull/31751]
tags: [helm, values, panic, regression]
subject: helm
proof: {4.1.0: buggy, 4.1.1: fixed}
steps:
  - {id: rendered, run: helm template demo ./chart, may_fail: true}
outcomes:
  buggy: rendered.exit == 2 && rendered.stderr.contains("reflect.Value.Set on zero Value")
  fixed: |-
    rendered.exit == 0 && rendered.stdout.contains('flags: "--quiet"')
