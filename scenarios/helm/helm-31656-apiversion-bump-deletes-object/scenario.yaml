title: helm upgrade deletes an object whose apiVersion changed in the chart
description: >-
  Helm took one object at two API versions for two objects. It applied the new one and then deleted the old one, which
  is the same, and reported success. The report has a custom resource; a HorizontalPodAutoscaler is also served at two
  versions.
links: [https://github.com/helm/helm/issues/31656]
tags: [helm, regression, data-loss]
subject: helm
proof: {4.1.0: buggy, 4.1.1: fixed}
known:
  buggy: [4.0.0, 4.0.5, 4.1.0]
  fixed: [3.9.0, 3.17.1, 3.19.0, 4.1.1, 4.1.3, 4.2.0]
requires: {kubernetes: ">=1.23"}  # autoscaling/v2
timeout: 2m
steps:
  - run: helm install demo ./chart --set version=v1
  - {id: before, request: GET horizontalpodautoscaler/web}
  - {id: bump, run: helm upgrade demo ./chart --set version=v2}
  - wait: 'bump.stdout.contains("REVISION: 2")'
outcomes:
  buggy:
    - {get: horizontalpodautoscaler/web, absent: true}
  fixed:
    - {get: horizontalpodautoscaler/web, that: self.metadata.uid == before.object.metadata.uid}
