title: helm install --atomic is an unknown flag in Helm 4
description: >-
  Helm 4 renamed --atomic to --rollback-on-failure, and meant to keep the old name with a warning. It did so for upgrade
  and forgot install, which broke existing pipelines at their first install.
links: [https://github.com/helm/helm/pull/31901]
tags: [helm, regression]
subject: helm
proof: {4.1.1: buggy, 4.1.3: fixed}
requires: {kubernetes: ">=1.19"}  # on older servers, Helm 4.1 never finishes a wait
timeout: 2m
steps:
  - {id: install, run: helm install demo ./chart --atomic, may_fail: true}
outcomes:
  buggy:
    - that: 'install.exit == 1 && install.stderr.contains("unknown flag: --atomic")'
  fixed:
    - that: install.exit == 1 && install.stderr.contains("has been uninstalled")
    - {get: configmap/sound, absent: true}
