title: kubectl api-resources panics when discovery fails
description: >-
  With nothing discovered, the command read the first item of an empty list, and crashed before it could say what had
  gone wrong. Here discovery fails because the server's certificate is checked against the wrong name.
links: [https://github.com/kubernetes/kubernetes/pull/134833]
tags: [panic, regression]
subject: kubectl
proof: {1.34.0: buggy, 1.34.3: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.34.0, ">=1.34,<1.34.2"]
  fixed: [
    1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4,
    1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.3, ">=1.34.2",
  ]
steps:
  - {id: listing, run: kubectl api-resources --tls-server-name=wrong.invalid, may_fail: true}
  - {name: this kubectl has the flag, wait: '!listing.stderr.contains("unknown flag")', otherwise: skip}
outcomes:
  buggy:
    - that: 'listing.exit == 2 && listing.stderr.contains("panic: runtime error: index out of range")'
  fixed:
    - that: listing.exit == 1 && listing.stderr.matches("x509.*wrong.invalid")
