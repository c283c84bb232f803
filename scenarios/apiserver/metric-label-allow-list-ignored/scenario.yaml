title: --allow-metric-labels does not limit a label's values
description: >-
  The flag is the way to cap a metric whose label has too many values. Each metric looked up its list when it was
  created, which could be before the flag had been read. Values outside the list kept their own series, where they
  should have been merged under "unexpected".
links: [https://github.com/kubernetes/kubernetes/issues/126526, https://github.com/kubernetes/kubernetes/pull/128100]
tags: [metrics]
proof: {1.31.4: buggy, 1.32.2: fixed}
requires: {kubernetes: ">=1.21"}
cluster:
  flags: {allow-metric-labels: '"apiserver_request_total,resource=pods"'}
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
outcomes:
  buggy:
    - {metrics: kube-apiserver, like: {name: apiserver_request_total, labels: {resource: configmaps}}}
  fixed:
    - {metrics: kube-apiserver, like: {name: apiserver_request_total, labels: {resource: unexpected}}}
