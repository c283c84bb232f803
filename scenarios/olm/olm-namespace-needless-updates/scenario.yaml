title: OLM updates a Namespace each time it looks at it, with nothing to change
description: >-
  OLM labels each Namespace with the OperatorGroups that target it. It sent an update on every pass, even if the labels
  were right already. So every change to any Namespace, and every resync, cost the API server another write request.
links:
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/2809
tags: [olm]
subject: olm
proof: {0.21.1: buggy, 0.23.0: fixed}
requires: {real_subject: true}
steps:
  - use: ../shared/operator-group.yaml
    with: {spec: {targetNamespaces: [(( ns ))]}}
  - name: "control: OLM updates the Namespace when it lacks the group's label"
    wait:
      - get: (( "namespace/" + ns ))
        that: '"olm.operatorgroup.uid/" + group.object.metadata.uid in self.metadata.labels'
      - requests: {verb: update, resource: namespaces, name: (( ns ))}
  - sleep: 2s  # until OLM has seen its own write
  - id: touch
    patch: (( "namespace/" + ns ))
    with: {metadata: {annotations: {example.com/touched: "yes"}}}
outcomes:
  buggy:
    - {requests: {verb: update, resource: namespaces, name: (( ns ))}, since: touch, like: {code: 200}}
    - get: (( "namespace/" + ns ))
      that: self.metadata.labels == touch.object.metadata.labels
  fixed:
    - {requests: {verb: update, resource: namespaces, name: (( ns ))}, since: touch, absent: true, for: 4s}
