title: kubectl diff --prune shows objects outside the selector as deleted
description: >-
  The selector narrowed the manifests, but not the search for objects to prune. The preview showed the deletion of
  objects that kubectl apply with the same flags would leave alone.
links: [https://github.com/kubernetes/kubernetes/pull/114863]
tags: [apply]
subject: kubectl
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.24.3, 1.25.3]
  fixed: [">=1.27"]
requires: {kubernetes: ">=1.24"}
steps:
  - run: kubectl apply -f kept.yaml -f others.yaml
  - {id: help, run: kubectl diff --help}
  # Where it can be told not to, kubectl need not also list the cluster's Namespaces and PersistentVolumes.
  - id: diff
    run:
      [kubectl, diff, --prune, -l, app=web, -f, kept.yaml,
       '(( help.stdout.contains("--prune-allowlist") ? ["--prune-allowlist=core/v1/ConfigMap"] : [] ))']
    may_fail: true
  - name: "control: the selected object that has no manifest is shown as deleted"
    wait: 'diff.exit == 1 && diff.stdout.contains("-  name: web-old")'
outcomes:
  buggy: 'diff.stdout.contains("-  name: unrelated")'
  fixed: 'diff.stdout.split("\n").filter(line, line.startsWith("-  name: ")) == ["-  name: web-old"]'
