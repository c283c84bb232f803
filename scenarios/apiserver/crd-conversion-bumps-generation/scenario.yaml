title: An empty patch raises the generation of a custom resource with several versions
description: >-
  After a CRD had been edited, the server mishandled the version of objects that existed before, when they were written
  through another version than the stored one. A patch that changed nothing then counted as a change of the spec and
  raised metadata.generation, which sets off every controller that follows it.
links: [https://github.com/kubernetes/kubernetes/issues/88473, https://github.com/kubernetes/kubernetes/pull/88995]
tags: [crds, conversion, patch]
proof: {1.17.2: buggy, 1.17.5: fixed}
known:
  buggy: [1.17.2]
  fixed: [
    1.17.5, 1.18.2, 1.18.4, 1.18.8, 1.20.3, 1.21.0, 1.21.2, 1.22.4, 1.23.5, 1.23.6, 1.24.3, 1.25.3, 1.29.4, 1.30.3,
    1.31.4, 1.32.2, 1.32.3, 1.33.2, 1.33.4, 1.34.0, 1.34.3,
  ]
steps:
  - id: made
    create:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: eras.generation.example.com}
        spec:
          group: generation.example.com
          scope: Namespaced
          names: {plural: eras, kind: Era}
          versions:
            - name: v1
              served: true
              storage: true
              schema: &schema
                openAPIV3Schema: {type: object, properties: {length: {type: integer}}}
            - {name: v2, served: true, storage: false, schema: *schema}
      - {apiVersion: generation.example.com/v1, kind: Era, metadata: {name: now}, length: 1}
  - patch: customresourcedefinition/eras.generation.example.com
    with:
      - {op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/motto, value: {type: string}}
      - {op: add, path: /spec/versions/1/schema/openAPIV3Schema/properties/motto, value: {type: string}}
  - name: the server has reloaded the CRD once it keeps the new field
    create: {apiVersion: generation.example.com/v2, kind: Era, metadata: {name: probe}, motto: onward}
    dry_run: true
    until: self.object.motto == "onward"
  # The fault is in what the reloaded watch cache holds. A read at a resourceVersion waits until that is filled.
  - request:
      path: &era (( "/apis/generation.example.com/v2/namespaces/" + ns + "/eras/now" ))
    query: {resourceVersion: (( made.object.metadata.resourceVersion ))}
    until: self.object.metadata.generation == 1
  - {id: after, request: {method: PATCH, path: *era, body: {}}}
outcomes:
  buggy: after.object.metadata.generation == 2
  fixed: after.object.metadata.generation == 1
