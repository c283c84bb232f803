title: The status subresource stores duplicates in a list that the CRD declares a set
description: >-
  x-kubernetes-list-type was enforced on writes to a custom resource, but not on writes to its status subresource. A
  controller could store the same item twice in a set, which the schema forbids.
links: [https://github.com/kubernetes/kubernetes/pull/111866]
tags: [crds, validation]
proof: {1.25.3: buggy, 1.29.4: fixed}
known:
  buggy: [1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3]
  fixed: [">=1.26"]
requires: {kubernetes: ">=1.18"}
steps:
  - create:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: rosters.statusset.example.com}
        spec:
          group: statusset.example.com
          scope: Namespaced
          names: {plural: rosters, kind: Roster}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {status: {}}
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec: &members
                      type: object
                      properties:
                        members: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                    status: *members
      - {apiVersion: statusset.example.com/v1, kind: Roster, metadata: {name: team}}
  - {id: spec, patch: roster/team, with: {spec: {members: [a, a]}}, may_fail: true}
  - name: "control: the same list is refused in the spec"
    wait: spec.code == 422 && spec.message.contains("Duplicate value")
  - {id: status, patch: roster/team, subresource: status, with: {status: {members: [a, a]}}, may_fail: true}
outcomes:
  buggy: status.code == 200 && status.object.status.members == ["a", "a"]
  fixed: 'status.code == 422 && status.message.contains("status.members[1]: Duplicate value")'
