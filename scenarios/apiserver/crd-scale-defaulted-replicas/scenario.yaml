title: A custom resource cannot be created when its scale replicas come from a default
description: >-
  An integer default in a CRD schema was decoded as a floating-point number. The scale subresource insists on an
  integer at its replicas path, so an object that left the field to its default was refused.
workaround: Set the replicas field in each object.
links: [https://github.com/kubernetes/kubernetes/pull/90020]
tags: [crds, defaulting]
proof: {1.18.2: buggy, 1.18.4: fixed}
known:
  buggy: [1.17.2, 1.17.5, 1.18.2]
  fixed: [
    1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3, 1.31.4, 1.32.2,
    1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3,
  ]
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: flocks.scaledefault.example.com}
      spec:
        group: scaledefault.example.com
        scope: Namespaced
        names: {plural: flocks, kind: Flock}
        versions:
          - name: v1
            served: true
            storage: true
            subresources:
              scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      replicas: {type: integer, default: 3}
  - name: "control: an object that sets its replicas is accepted"
    create: {apiVersion: scaledefault.example.com/v1, kind: Flock, metadata: {name: explicit}, spec: {replicas: 3}}
  - id: defaulted
    create: {apiVersion: scaledefault.example.com/v1, kind: Flock, metadata: {name: defaulted}, spec: {}}
    may_fail: true
outcomes:
  buggy: defaulted.code == 422 && defaulted.message.contains("float64, expected int64")
  fixed: defaulted.code == 201 && defaulted.object.spec.replicas == 3
