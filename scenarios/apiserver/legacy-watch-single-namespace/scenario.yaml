title: A watch on /api/v1/watch/namespaces/NAME goes silent after its first event
description: >-
  A watch on one Namespace through the old /watch/ path got the object's current state and then no changes, while the
  stream stayed open. The same watch written with a field selector worked.
workaround: Watch /api/v1/namespaces?watch=1&fieldSelector=metadata.name=NAME instead.
links: [https://github.com/kubernetes/kubernetes/pull/125145]
tags: [watch, regression]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.29.4, 1.30.3, ">=1.28,<1.28.13", ">=1.29,<1.29.8", ">=1.30,<1.30.4"]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.31.4,
    1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3, ">=1.28.13,<1.29", ">=1.29.8,<1.30", ">=1.30.4",
  ]
steps:
  - name: wait until the watch cache has the namespace
    request: GET /api/v1/namespaces
    query: {resourceVersion: "0", fieldSelector: (( "metadata.name=" + ns ))}
    until: self.object.items.size() == 1
  - id: legacy
    run: [kubectl, get, --raw, '(( "/api/v1/watch/namespaces/" + ns + "?resourceVersion=0" ))']
    background: true
  - id: twin
    run: [kubectl, get, --raw, '(( "/api/v1/namespaces?watch=1&resourceVersion=0&fieldSelector=metadata.name=" + ns ))']
    background: true
  - wait: legacy.stdout.contains("ADDED") && twin.stdout.contains("ADDED")
  - {patch: (( "namespace/" + ns )), with: {metadata: {labels: {watched: changed}}}}
  - {name: "control: the watch with a field selector sees the change", wait: twin.stdout.contains("MODIFIED")}
outcomes:
  buggy:
    # Fixed builds delivered the event within 0.5 s of the twin, with both cores overloaded.
    - {that: legacy.exit == null && !legacy.stdout.contains("MODIFIED"), for: 3s}
  fixed:
    - that: legacy.stdout.matches('MODIFIED.*"watched":"changed"')
