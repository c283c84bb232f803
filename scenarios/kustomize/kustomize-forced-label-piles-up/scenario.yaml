title: kustomize edit add label --force adds a second entry instead of replacing the label
description: >-
  With --without-selector, the command appended a new entry to labels and never looked at those that were there. A
  pipeline that stamped each release this way made the file longer on every run, and left all the old values in it.
links: [https://github.com/kubernetes-sigs/kustomize/pull/5809]
tags: [kustomize, labels]
subject: kustomize
proof: {5.4.3: buggy, 5.7.1: fixed}
steps:
  - run: kustomize edit add label --without-selector --force release:spring
  - run: kustomize edit add label --without-selector --force release:autumn
  - {id: file, run: cat kustomization.yaml}
outcomes:
  buggy: 'file.stdout.contains("release: autumn") && file.stdout.contains("release: spring")'
  fixed: 'file.stdout.contains("release: autumn") && !file.stdout.contains("release: spring")'
