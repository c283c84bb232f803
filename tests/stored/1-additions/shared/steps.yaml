description: A file of shared steps with every key.
params: {name: plain}
steps:
  - id: made
    create: {apiVersion: v1, kind: ConfigMap, metadata: {name: (( params.name ))}}
