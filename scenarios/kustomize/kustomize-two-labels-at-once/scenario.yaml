title: kustomize edit add label calls a new label a duplicate when it is given two
description: >-
  With --without-selector, the command wrote all of the labels while it handled the first one. It then found the second
  one already there, and failed without saving either. Scripts that had worked broke with an upgrade of Kustomize.
links: [https://github.com/kubernetes-sigs/kustomize/pull/5991]
tags: [kustomize, labels, regression]
subject: kustomize
proof: {5.7.1: buggy, 5.8.1: fixed}
steps:
  - {id: edit, run: "kustomize edit add label --without-selector team:ledger tier:backend", may_fail: true}
  - {id: built, run: kustomize build .}
outcomes:
  buggy:
    - that: edit.exit == 1 && edit.stderr.matches("label (team|tier) already in kustomization file")
    - that: '!built.stdout.contains("labels:")'
  fixed:
    - that: 'edit.exit == 0 && built.stdout.contains("team: ledger") && built.stdout.contains("tier: backend")'
