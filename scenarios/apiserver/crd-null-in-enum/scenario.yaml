title: A CRD whose enum lists null is refused, with a message about per-version schemas
description: >-
  A nullable field with an enum needs null among the enum's values. The server mishandled that literal null and
  refused the CRD, complaining that its versions have identical schemas, even when it had only one version.
links: [https://github.com/kubernetes/kubernetes/pull/104969]
tags: [crds, validation]
proof: {1.21.2: buggy, 1.22.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2]
  fixed: [
    1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3,
  ]
steps:
  - id: made
    create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: dials.nullenum.example.com}
      spec:
        group: nullenum.example.com
        scope: Namespaced
        names: {plural: dials, kind: Dial}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  level: {type: string, nullable: true, enum: [low, high, null]}
    may_fail: true
outcomes:
  buggy: made.code == 422 && made.message.contains("per-version schemas may not all be set to identical values")
  fixed: made.object.spec.versions[0].schema.openAPIV3Schema.properties.level.enum == ["low", "high", null]
