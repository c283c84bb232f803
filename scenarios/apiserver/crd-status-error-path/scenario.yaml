title: Errors in a custom resource's status name the field without its status prefix
description: >-
  A write to the status subresource was checked against the status part of the schema as if that were the whole object.
  The refusal blamed "phase" instead of "status.phase", a path that does not exist or belongs to another field.
links: [https://github.com/kubernetes/kubernetes/pull/123822]
tags: [regression, crds, validation]
proof: {1.30.3: buggy, 1.31.4: fixed}
known:
  buggy: [1.29.4, 1.30.3]
  fixed: [
    1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, ">=1.31",
  ]
steps:
  - create:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: moons.errorpath.example.com}
        spec:
          group: errorpath.example.com
          scope: Namespaced
          names: {plural: moons, kind: Moon}
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {status: {}}
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    status:
                      type: object
                      properties:
                        phase: {type: string, enum: [New, Full]}
      - {apiVersion: errorpath.example.com/v1, kind: Moon, metadata: {name: luna}}
  - name: "control: a listed value is accepted"
    patch: moon/luna
    subresource: status
    with: {status: {phase: Full}}
  - {id: bad, patch: moon/luna, subresource: status, with: {status: {phase: Blue}}, may_fail: true}
outcomes:
  buggy: bad.code == 422 && bad.object.details.causes[0].field == "phase"
  fixed: bad.code == 422 && bad.object.details.causes[0].field == "status.phase"
