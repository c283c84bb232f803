title: kubectl kustomize turns a null into the text "null" when two patches touch the object
description: >-
  Generated manifests are full of nulls, such as creationTimestamp. In the Kustomize that is built into kubectl, one
  patch made such a value lose its type and the next one made it a string, even though neither named that field.
links:
  - https://github.com/kubernetes-sigs/kustomize/issues/5031
  - https://github.com/kubernetes-sigs/kustomize/pull/5519
tags: [kustomize, patch, regression]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
steps:
  - {id: built, run: kubectl kustomize app}
  - name: "control: both patches were applied"
    wait: 'built.stdout.contains("level: debug") && built.stdout.contains("region: north")'
outcomes:
  buggy: |-
    built.stdout.contains('creationTimestamp: "null"')
  fixed: |-
    built.stdout.contains("name: settings") && !built.stdout.contains('"null"')
