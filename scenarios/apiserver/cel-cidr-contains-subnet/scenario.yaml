title: containsCIDR in a CRD rule rejects a subnet that lies inside the range
description: >-
  The CEL function containsCIDR was true only for subnets that begin at the first address of the range. A rule that
  confines a field to 10.0.0.0/8 accepted 10.0.0.0/16 and refused 10.1.0.0/16.
links: [https://github.com/kubernetes/kubernetes/pull/130450]
tags: [crds, cel]
proof: {1.32.3: buggy, 1.33.4: fixed}
known:
  buggy: [1.31.4, 1.32.2, 1.32.3]
  fixed: [">=1.33"]
requires: {kubernetes: ">=1.31"}
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: subnets.cidr.example.com}
      spec:
        group: cidr.example.com
        scope: Namespaced
        names: {plural: subnets, kind: Subnet}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  range:
                    type: string
                    maxLength: 43
                    x-kubernetes-validations:
                      - {rule: "cidr('10.0.0.0/8').containsCIDR(self)", message: must lie in 10.0.0.0/8}
  - name: "control: a subnet at the start of the range is accepted"
    create: {apiVersion: cidr.example.com/v1, kind: Subnet, metadata: {name: first}, range: 10.0.0.0/16}
  - id: outside
    create: {apiVersion: cidr.example.com/v1, kind: Subnet, metadata: {name: outside}, range: 11.0.0.0/16}
    may_fail: true
  - name: "control: a subnet outside the range is refused"
    wait: outside.code == 422
  - id: inside
    create: {apiVersion: cidr.example.com/v1, kind: Subnet, metadata: {name: inside}, range: 10.1.0.0/16}
    may_fail: true
outcomes:
  buggy: inside.code == 422 && inside.message.contains("must lie in 10.0.0.0/8")
  fixed: inside.code == 201 && inside.object.range == "10.1.0.0/16"
