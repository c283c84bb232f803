apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: bollards.explain.kuberepro.invalid}
spec:
  group: explain.kuberepro.invalid
  scope: Namespaced
  names: {kind: Bollard, plural: bollards}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                height: {type: integer, description: How tall it is.}
                extras: {type: object, additionalProperties: true, description: Anything else about it.}
