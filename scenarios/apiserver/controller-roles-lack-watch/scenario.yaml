title: Built-in controller roles may list a resource and not watch it
description: >-
  Several default roles granted list without watch. That breaks their controllers once a list is streamed as a watch.
  This scenario asks about the CronJob controller and pods.
workaround: Grant the missing verb to the controller's service account with a ClusterRole of your own.
links: [https://github.com/kubernetes/kubernetes/pull/130461]
tags: [rbac]
proof: {1.32.2: buggy, 1.32.3: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3, 1.31.4, 1.32.2,
  ]
  fixed: [1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3]
steps:
  - name: "control: the controller may list pods"
    request:
      method: POST
      path: /apis/authorization.k8s.io/v1/subjectaccessreviews
      body:
        spec:
          user: system:serviceaccount:kube-system:cronjob-controller
          resourceAttributes: {verb: list, resource: pods}
    until: self.object.status.allowed
  - id: review
    request:
      method: POST
      path: /apis/authorization.k8s.io/v1/subjectaccessreviews
      body:
        spec:
          user: system:serviceaccount:kube-system:cronjob-controller
          resourceAttributes: {verb: watch, resource: pods}
outcomes:
  buggy:
    - that: review.object.status.allowed == false
  fixed:
    - that: review.object.status.allowed && review.object.status.reason.contains("system:controller:cronjob-controller")
