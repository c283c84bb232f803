title: kubectl get --sort-by orders digits within strings by their value
description: >-
  Sorting by a string field compared runs of digits as numbers, so the order differed from that of the API server and
  of other tools. This is closer to a change of behaviour than to a defect.
links: [https://github.com/kubernetes/kubernetes/pull/124514]
tags: [get, behaviour-change]
subject: kubectl
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3,
  ]
  fixed: [">=1.31"]
steps:
  - create:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: item2, labels: {app: web}}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: item10, labels: {app: web}}}
  - {id: sorted, run: kubectl get configmaps -l app=web --sort-by=.metadata.name -o name}
outcomes:
  buggy:
    - that: sorted.stdout == "configmap/item2\nconfigmap/item10\n"
  fixed:
    - that: sorted.stdout == "configmap/item10\nconfigmap/item2\n"
