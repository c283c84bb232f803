description: Creates a CatalogSource that is served from an image, and waits for its pod. The pod never runs.
params: {name: catalog}
steps:
  - create:
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata: {name: (( params.name ))}
      spec: {sourceType: grpc, image: none.invalid/catalog}
  - wait: {get: pods, labels: {olm.catalogSource: (( params.name ))}}
