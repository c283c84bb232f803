title: kubectl wait --for=create gives up at once when it has a label selector
description: >-
  The wait went on only while the server answered "not found". A selector that matches nothing gets an empty list
  instead, so kubectl stopped waiting and reported that there were no matching resources.
workaround: Wait for the object by name.
links: [https://github.com/kubernetes/kubernetes/pull/128662]
tags: [wait]
subject: kubectl
proof: {1.32.3: buggy, 1.33.2: fixed}
known:
  buggy: [1.31.4, 1.32.2, 1.32.3]
  fixed: [">=1.33"]
steps:
  - id: waiting
    run: kubectl wait --for=create configmap -l app=web --timeout=60s -v=6
    background: true
    may_fail: true
  # A buggy kubectl lists twice before it gives up, and must not find the object the second time.
  - name: wait until kubectl has ended, or has listed three times
    wait: waiting.exit != null || waiting.stderr.split("configmaps?labelSelector").size() > 3
  - name: this kubectl has --for=create
    wait: '!waiting.stderr.contains("unrecognized condition")'
    timeout: 100ms  # one that lacks it has ended by now
    otherwise: skip
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: late, labels: {app: web}}}
outcomes:
  buggy:
    - that: waiting.exit == 1 && waiting.stderr.contains("no matching resources found")
  fixed:
    - that: waiting.exit == 0 && waiting.stdout.contains("configmap/late condition met")
