title: Applying an unchanged manifest counts as a change if it holds an empty map
description: >-
  An empty map is not stored, so each apply seemed to add it. The server renewed the time in managedFields and wrote a
  new resourceVersion, which wakes every watcher. A controller that applies on each event never came to rest.
workaround: Leave empty maps out of the manifest.
links: [https://github.com/kubernetes/kubernetes/pull/125317]
tags: [apply]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4,
    1.30.3,
  ]
  fixed: [">=1.31"]
steps:
  - {id: first, apply: configmap.yaml}
  - name: wait for the server's next second, since managedFields count whole seconds
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: clock}}
    dry_run: true
    until: self.object.metadata.creationTimestamp > first.object.metadata.creationTimestamp
  - {id: second, apply: configmap.yaml}
outcomes:
  buggy:
    - that: second.object.metadata.resourceVersion != first.object.metadata.resourceVersion
    - that: second.object.metadata.managedFields[0].time > first.object.metadata.managedFields[0].time
  fixed:
    - that: second.code == 200 && second.object.metadata.resourceVersion == first.object.metadata.resourceVersion
