title: A deleted APIService is still reported as unavailable
description: >-
  The gauge of an unavailable APIService was never removed. After someone had deleted a broken aggregated API, the alert on
  it kept firing until the API server was restarted.
links: [https://github.com/kubernetes/kubernetes/pull/96421]
tags: [metrics, aggregation]
proof: {1.18.8: buggy, 1.20.3: fixed}
requires: {kubernetes: ">=1.18"}  # earlier servers do not publish the gauge
steps:
  - create:
      - apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: v1.removed.example.com}
        spec:
          group: removed.example.com
          version: v1
          service: {name: missing, namespace: (( ns ))}
          insecureSkipTLSVerify: true
          groupPriorityMinimum: 100
          versionPriority: 100
  - wait:
      - {get: apiservice/v1.removed.example.com, like: {status: {conditions: [{reason: ServiceNotFound}]}}}
      - metrics: kube-apiserver
        like: &unavailable {name: aggregator_unavailable_apiservice, labels: {name: v1.removed.example.com}, value: 1}
  - delete: apiservice/v1.removed.example.com
  - wait: {get: apiservice/v1.removed.example.com, absent: true}
outcomes:
  buggy:
    - {metrics: kube-apiserver, like: *unavailable, for: 3s}
  fixed:
    - {metrics: kube-apiserver, like: *unavailable, absent: true}
    - {metrics: kube-apiserver, like: {name: aggregator_unavailable_apiservice, labels: {name: v1.apps}, value: 0}}
