title: helm upgrade --install refuses a release that was uninstalled with --keep-history
description: >-
  An uninstall that keeps the history leaves a last revision in the state "uninstalled". `helm upgrade --install` saw
  that history, chose to upgrade, and then found no deployed revision to start from.
links: [https://github.com/helm/helm/issues/11553]
tags: [helm]
subject: helm
proof: {3.9.0: buggy, 3.14.4: fixed}
known:
  buggy: [3.9.0]
  fixed: [3.14.4, 3.15.1, 3.19.0, 4.0.0, 4.2.0]
timeout: 2m
steps:
  - run: helm install demo ./chart
  - {name: "control: the install made the ConfigMap", request: GET configmap/settings}
  - run: helm uninstall demo --keep-history
  - wait: {get: configmap/settings, absent: true}
  - {id: again, run: helm upgrade --install demo ./chart, may_fail: true}
outcomes:
  buggy:
    - that: again.exit == 1 && again.stderr.contains('"demo" has no deployed releases')
  fixed:
    - that: again.exit == 0
    - get: configmap/settings
