title: kubectl scale says "no objects passed to scale" when the server refused to show the object
description: >-
  kubectl scale reads the object before it scales it, and threw away the error of that read. Missing rights, a mistyped
  name and a wrong namespace all gave one message, which blames the command line.
links:
  - https://github.com/kubernetes/kubectl/issues/1666
  - https://github.com/kubernetes/kubernetes/pull/128051
tags: [rbac, regression]
subject: kubectl
proof: {1.31.4: buggy, 1.32.2: fixed}
steps:
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: registry.invalid/app}]}
  - {name: "control: an administrator can scale it", run: kubectl scale deployment web --replicas=0}
  - {id: scaled, run: kubectl scale deployment web --replicas=0 --as=visitor, may_fail: true}
outcomes:
  buggy: 'scaled.exit == 1 && scaled.stderr.trim().endsWith("error: no objects passed to scale")'
  fixed: scaled.exit == 1 && scaled.stderr.contains('User "visitor" cannot get resource "deployments"')
