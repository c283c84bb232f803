title: A StatefulSet with an invalid pod template is accepted, and never gets a pod
description: >-
  The pod spec in a StatefulSet's template was not validated, unlike that of other workloads. A mistake such as an
  underscore in a container's name passed, even in a dry run, and came out only in the controller's events.
links: [https://github.com/kubernetes/kubernetes/pull/131790]
tags: [statefulsets, validation]
proof: {1.33.4: buggy, 1.34.3: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4,
  ]
  fixed: [">=1.34"]
steps:
  - id: deployment
    create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: db}
      spec:
        selector: &selector {matchLabels: {app: db}}
        template: &template
          metadata: {labels: {app: db}}
          spec: {containers: [{name: my_db, image: none.invalid/db}]}
    may_fail: true
  - name: "control: a Deployment with this template is refused"
    wait: deployment.code == 422 && deployment.message.contains("containers[0].name")
  - id: statefulset
    create:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec: {serviceName: db, selector: *selector, template: *template}
    may_fail: true
outcomes:
  buggy:
    - statefulset.code == 201
    - get: events
      that: items.exists(e, e.reason == "FailedCreate" && e.message.contains("containers[0].name"))
  fixed: statefulset.code == 422 && statefulset.message.contains("spec.template.spec.containers[0].name")
