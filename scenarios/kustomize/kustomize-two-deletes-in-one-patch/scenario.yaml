title: Kustomize crashes when one patch file deletes two objects
description: >-
  An overlay removes an object of its base with a patch that says "$patch: delete". Kustomize emptied the first such
  object and left it in its list, and then panicked on it while it looked for the second. People met this when they
  moved their files from the deprecated patchesStrategicMerge to patches.
workaround: Give each deletion a patch file of its own.
links:
  - https://github.com/kubernetes-sigs/kustomize/issues/5552
  - https://github.com/kubernetes-sigs/kustomize/pull/5859
tags: [kustomize, patch, panic]
subject: kustomize
proof: {5.4.3: buggy, 5.7.1: fixed}
steps:
  - {id: apart, run: kustomize build apart}
  - name: "control: the same deletions work from two files"
    wait: 'apart.stdout.contains("name: stays") && !apart.stdout.contains("name: goes-")'
  - {id: built, run: kustomize build together, may_fail: true}
outcomes:
  buggy:
    - that: built.exit == 2 && built.stderr.contains("nil pointer") && built.stderr.contains("transformStrategicMerge")
  fixed:
    - that: built.exit == 0 && built.stdout == apart.stdout
