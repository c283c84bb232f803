title: A null default in a chart's values hides the global value behind it
description: >-
  Charts list optional settings with a null value, and fall back to a global one if the key is absent. A fix for
  another bug made Helm keep such keys, so the fallback found the null first and the setting came out empty.
links:
  - https://github.com/helm/helm/issues/31971
  - https://github.com/helm/helm/pull/31979
tags: [helm, values, regression]
subject: helm
proof: {4.1.3: buggy, 4.2.0: fixed}
steps:
  - {id: rendered, run: helm template demo ./chart --set global.storage.class=fast}
outcomes:
  buggy: 'rendered.stdout.contains("data: {size: 1Gi, class: null}")'
  fixed: |-
    rendered.stdout.contains('data: {size: 1Gi, class: "fast"}')
