title: Setting a subchart's value to null does not remove it if the parent chart sets it too
description: >-
  A null in the user's values removes a default. Helm spent the null on the parent chart's value for the key, and the
  subchart's own default then came back. A limit that the user meant to lift was silently replaced by a lower one.
links: [https://github.com/helm/helm/pull/12879]
tags: [helm, values]
subject: helm
proof: {3.16.4: buggy, 3.17.1: fixed}
steps:
  - {id: plain, run: helm template demo ./chart}
  - name: "control: the parent's value wins over the subchart's"
    wait: |-
      plain.stdout.contains('limits: "cpu=2 memory=1Gi "')
  - {id: lifted, run: helm template demo ./chart --set db.limits.cpu=null}
outcomes:
  buggy: |-
    lifted.stdout.contains('limits: "cpu=100m memory=1Gi "')
  fixed: |-
    lifted.stdout.contains('limits: "memory=1Gi "')
