title: helm upgrade --install ignores --server-side=false when it installs
description: >-
  For a release that does not exist yet, the upgrade hands over to an install, and the option was lost on the way. The
  reporter's server answered the apply with 415. Here the object's managedFields show which kind of request made it.
links: [https://github.com/helm/helm/issues/31627]
tags: [helm, apply]
subject: helm
proof: {4.0.4: buggy, 4.0.5: fixed}
known:
  buggy: [4.0.0, 4.0.4]
  fixed: [4.0.5, 4.1.0, 4.2.0]
requires: {kubernetes: ">=1.18"}  # older servers give a created object no managedFields
timeout: 2m
steps:
  - {id: install, run: helm upgrade --install demo ./chart --server-side=false, may_fail: true}
  - name: this Helm has the flag
    wait: '!install.stderr.contains("unknown flag: --server-side")'
    otherwise: skip
  - wait: install.exit == 0
  - {id: stored, request: GET configmap/settings}
outcomes:
  buggy:
    - that: stored.object.metadata.managedFields.map(entry, entry.operation) == ["Apply"]
  fixed:
    - that: stored.object.metadata.managedFields.map(entry, entry.operation) == ["Update"]
