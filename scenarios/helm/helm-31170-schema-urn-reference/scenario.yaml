title: A chart whose values schema refers to a URN can no longer be rendered
description: >-
  Helm 3.18.5 changed to another library for JSON Schema, which loads every reference before it validates. It had no
  way to load a URN, so a patch release made such charts impossible to install, whatever the values were.
links:
  - https://github.com/helm/helm/issues/31170
  - https://github.com/helm/helm/pull/31240
tags: [helm, validation, regression]
subject: helm
proof: {4.0.1: buggy, 4.0.2: fixed}
steps:
  - {id: valid, run: helm template demo ./chart --set size=3, may_fail: true}
  - {id: invalid, run: helm template demo ./chart --set size=large, may_fail: true}
outcomes:
  buggy:
    - that: valid.exit == 1 && valid.stderr.contains("urn:kuberepro:schemas:owner")
  fixed:
    - that: |-
        valid.exit == 0 && valid.stdout.contains('size: "3"')
    - that: invalid.exit == 1 && invalid.stderr.contains("size") && invalid.stderr.contains("integer")
