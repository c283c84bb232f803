title: An upgrade installs a CRD that makes existing objects invalid, if its versions have different schemas
description: >-
  Before it updates a CRD, OLM checks the existing objects against the new schema. It read the schema from a field that is
  set only if all versions share one, so for any other CRD it checked nothing. The upgrade went through, and left objects
  that the new schema refuses.
links:
  - https://github.com/operator-framework/operator-lifecycle-manager/issues/3032
  - https://github.com/operator-framework/operator-lifecycle-manager/pull/3043
tags: [olm, crds]
subject: olm
proof: {0.23.0: buggy, 0.26.0: fixed}
requires: {real_subject: true}
steps:
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: sprockets.olm.example.com}
      spec:
        group: olm.example.com
        scope: Namespaced
        names: {kind: Sprocket, plural: sprockets}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, properties: {teeth: {type: integer}}}}
  - apply: {apiVersion: olm.example.com/v1, kind: Sprocket, metadata: {name: large}, teeth: 50}
  - use: ../shared/operator-group.yaml
  - use: upgrade.yaml
    with: {name: same-schemas, v2_maximum: 10}
  - name: "control: if both versions have the same limit, OLM refuses the upgrade"
    wait:
      get: installplan/same-schemas
      that: self.status.message.matches("error validating existing CRs.*teeth.*less than or equal to 10")
  - delete: installplan/same-schemas
  - use: upgrade.yaml
    with: {name: different-schemas, v2_maximum: 20}
outcomes:
  buggy:
    - {get: installplan/different-schemas, like: {status: {phase: Complete}}}
    - get: crd/sprockets.olm.example.com
      like: {spec: {versions: [{name: v1, schema: {openAPIV3Schema: {properties: {teeth: {maximum: 10}}}}}]}}
  fixed:
    - get: installplan/different-schemas
      that: self.status.message.matches("error validating existing CRs.*teeth.*less than or equal to 10")
    - get: crd/sprockets.olm.example.com
      that: size(self.spec.versions) == 1 && !has(self.spec.versions[0].schema.openAPIV3Schema.properties.teeth.maximum)
