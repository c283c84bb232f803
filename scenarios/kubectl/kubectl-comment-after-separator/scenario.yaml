title: kubectl silently skips a YAML document whose separator is followed by a comment
description: >-
  YAML allows a comment on the line of the three dashes. kubectl did not split the file at such a line, read only the
  first of the two documents, and reported success. The other object was never created.
workaround: Put the comment on a line of its own.
links: [https://github.com/kubernetes/kubernetes/pull/103457]
tags: [manifests, apply]
subject: kubectl
proof: {1.21.2: buggy, 1.22.4: fixed}
known:
  fixed: [">=1.22"]
steps:
  - run: kubectl apply --validate=false -f -
    stdin: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: first, labels: {from: file}}
      ---
      # A comment below the separator does no harm.
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: second, labels: {from: file}}
      --- # This one does.
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: third, labels: {from: file}}
  - {id: made, request: GET configmaps, query: {labelSelector: from=file}}
outcomes:
  buggy: made.object.items.map(item, item.metadata.name) == ["first", "second"]
  fixed: made.object.items.map(item, item.metadata.name) == ["first", "second", "third"]
