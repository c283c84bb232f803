title: helm install --wait keeps waiting for a Deployment that has already failed
description: >-
  A Deployment that passes its progress deadline has failed, and Helm 4 saw that. It still went on waiting for it to
  become ready, so a broken release held up the pipeline, and any rollback, until Helm's own timeout.
links: [https://github.com/helm/helm/pull/31730]
tags: [helm, wait, deployments]
subject: helm
proof: {4.1.0: buggy, 4.1.1: fixed}
requires: {kubernetes: ">=1.19"}  # on older servers, Helm 4.1 never finishes a wait
timeout: 1m
steps:
  - {id: install, run: helm install demo ./chart --wait --timeout 10m --debug, background: true, may_fail: true}
  - name: "control: the Deployment fails"
    wait: {get: deployment/web, like: {status: {conditions: [{reason: ProgressDeadlineExceeded}]}}}
outcomes:
  buggy:
    # Helm logs that it has seen the failure, and goes on.
    - {that: install.exit == null && install.stderr.contains("actualStatus=Failed"), for: 5s}
  fixed:
    - that: install.exit == 1 && install.stderr.contains("Progress deadline exceeded")
