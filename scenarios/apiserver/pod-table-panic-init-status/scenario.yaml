title: kubectl get pod fails when a pod's status lists an init container that its spec lacks
description: >-
  The code that turns a pod into a table row looked up each init container of the status in the spec, and did not allow
  for finding none. The request panicked in the API server, so the client saw only a broken connection.
workaround: Ask for another output format, such as -o yaml or -o name.
links: [https://github.com/kubernetes/kubernetes/pull/124906]
tags: [pods, panic, regression]
proof: {1.29.4: buggy, 1.30.3: fixed}
known:  # the patches that got the backport are from the release notes
  buggy: [1.29.4, ">=1.28,<1.28.11", ">=1.29,<1.29.6", ">=1.30,<1.30.2"]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.30.3,
    1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3, ">=1.28.11,<1.29", ">=1.29.6,<1.30", ">=1.30.2",
  ]
requires: {no_kubelet: true}
steps:
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec: {schedulerName: none, containers: [{name: app, image: registry.invalid/app}]}
  - name: "control: the sound pod can be read as a table"
    request: {path: pod/web, headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}}
  - patch: pod/web
    subresource: status
    with:
      status:
        initContainerStatuses:
          - {name: stray, image: stray, imageID: stray, ready: false, restartCount: 0, state: {running: {}}}
  - id: table
    request: {path: pod/web, headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}}
    may_fail: true
  - {name: "control: a plain read works", id: plain, request: GET pod/web}
  - wait: plain.object.status.initContainerStatuses[0].name == "stray"
outcomes:
  buggy:
    # Code 0 is no answer at all, from a server that answered just before and just after.
    - that: table.code == 0 || (table.code == 500 && table.body.contains("panic"))
  fixed:
    - that: table.code == 200 && table.object.kind == "Table" && table.object.rows.size() == 1
