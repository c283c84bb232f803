title: kubectl diff exits 1 on a mistyped flag, as if it had found differences
description: >-
  For kubectl diff, exit status 1 means that there are differences, and anything higher is an error. A flag that could
  not be parsed gave 1 too, so a script took its own typo for a pending change.
links: [https://github.com/kubernetes/kubernetes/pull/105445]
tags: [diff]
subject: kubectl
proof: {1.22.4: buggy, 1.23.6: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4]
  fixed: [">=1.23"]
steps:
  - {id: diff, run: kubectl diff --mistyped, may_fail: true}
outcomes:
  buggy:
    - that: diff.exit == 1 && diff.stderr.contains("unknown flag")
  fixed:
    - that: diff.exit == 2 && diff.stderr.contains("unknown flag")
